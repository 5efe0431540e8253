/* Finds the dates in a URL. Only their years are read: within one year a calendar is finite. */
#ifndef SM_SCOPE_DATE_H
#define SM_SCOPE_DATE_H

#include "parse/url/url.h"

typedef enum sm_date_unit {
    SM_DATE_YEAR,
    SM_DATE_MONTH, /* or week */
    SM_DATE_DAY,   /* or less */
} sm_date_unit;

typedef struct sm_date {
    sm_str text;
    int year;
    int month;         /* 0 if unknown */
    int64_t timestamp; /* seconds, if it was written so */
    sm_date_unit unit;
    bool certain; /* else it may well be an id: /x/2050/3 */
} sm_date;

/* What the words of a URL say that its dates are for. */
typedef enum sm_date_topic {
    SM_TOPIC_UNKNOWN,
    SM_TOPIC_ARCHIVE,
    SM_TOPIC_CALENDAR,
} sm_date_topic;

typedef struct sm_dates {
    sm_date items[2]; /* a range has two */
    size_t count;
    sm_date_topic topic;
    uint64_t shape; /* the key of all that is not a date */
} sm_dates;

/* False if there is none. Counters such as ?week=-3 are reckoned from `this_year`. */
bool sm_dates_find(const sm_url *url, int this_year, sm_dates *out);

/* 1 to 12 for an English month, written out or short; else 0. */
int sm_date_month_named(sm_str word);

#endif
