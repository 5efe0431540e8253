/* Alternate languages, by the rules that Google documents for hreflang. */
#include "analyse/report/cells.h"
#include "analyse/report/rules.h"

/* ISO 639-1, and ISO 3166-1 alpha-2. */
static const char languages[] =
    "aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv "
    "cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr "
    "ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw "
    "ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv "
    "ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr "
    "ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi "
    "yo za zh zu ";
static const char regions[] =
    "ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo bq "
    "br bs bt bv bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm "
    "do dz ec ee eg eh er es et fi fj fk fm fo fr ga gb gd ge gf gg gh gi gl gm gn gp gq gr gs "
    "gt gu gw gy hk hm hn hr ht hu id ie il im in io iq ir is it je jm jo jp ke kg kh ki km kn "
    "kp kr kw ky kz la lb lc li lk lr ls lt lu lv ly ma mc md me mf mg mh mk ml mm mn mo mp mq "
    "mr ms mt mu mv mw mx my mz na nc ne nf ng ni nl no np nr nu nz om pa pe pf pg ph pk pl pm "
    "pn pr ps pt pw py qa re ro rs ru rw sa sb sc sd se sg sh si sj sk sl sm sn so sr ss st sv "
    "sx sy sz tc td tf tg th tj tk tl tm tn to tr tt tv tw tz ua ug um us uy uz va vc ve vg vi "
    "vn vu wf ws ye yt za zm zw ";

static bool is_among(const char *codes, sm_str code)
{
    return code.len == 2 &&
           strstr(codes, (char[]){sm_to_lower(code.ptr[0]), sm_to_lower(code.ptr[1]), ' ', '\0'}) &&
           sm_is_alpha(code.ptr[0]) && sm_is_alpha(code.ptr[1]);
}

/* A language, then perhaps a script such as Hant, then perhaps a region. */
static bool is_valid_code(sm_str code)
{
    if (sm_str_equal_nocase(code, SM_STR("x-default")))
        return true;
    if (!is_among(languages, sm_str_cut(&code, '-')))
        return false;
    sm_str after_script = code;
    if (code.ptr && sm_str_cut(&after_script, '-').len == 4)
        code = after_script;
    return !code.ptr || is_among(regions, code);
}

/* NULL if all is well, or if the alternate was not requested. */
static const char *fault_of_target(const sm_query *query, sm_node_id page, sm_node_id target)
{
    if (target == SM_NO_NODE || target == page)
        return NULL;
    const sm_node *node = sm_graph_node(query->graph, target);
    if (sm_graph_is_broken(query->graph, target))
        return "alternate is broken";
    if (node->skip == SM_SKIP_ROBOTS)
        return "alternate is forbidden by robots.txt";
    if (node->kind != SM_NODE_CRAWLED)
        return NULL;
    if (node->redirect != SM_NO_NODE)
        return "alternate redirects";
    if (node->noindex)
        return "alternate is noindex";
    if (node->canonical != SM_NO_NODE && node->canonical != target)
        return "alternate is not canonical";
    bool links_back = sm_facts_names(query->facts, SM_NOTE_HREFLANG, target, page);
    return links_back || !node->indexable ? NULL : "no return link";
}

static const sm_note *note_of(const sm_query *query, const sm_row *row)
{
    return sm_facts_note(query->facts, SM_NOTE_HREFLANG, row->count);
}

static const char *fault_of(const sm_query *query, const sm_note *note)
{
    const sm_interner *texts = &query->facts->texts;
    if (!is_valid_code(sm_str_trim(sm_interner_text(texts, note->detail))))
        return "invalid code";
    sm_node_id target = sm_graph_find(query->graph, sm_interner_text(texts, note->subject));
    const char *fault = fault_of_target(query, note->page, target);
    bool is_default =
        sm_str_equal_nocase(sm_interner_text(texts, note->detail), SM_STR("x-default"));
    /* The default is often a redirect by language, or a page to choose one. */
    return fault && is_default && !sm_graph_is_broken(query->graph, target) ? NULL : fault;
}

/* A row's `count` is its note, or this for a page that does not name itself. */
#define NO_NOTE UINT64_MAX

void sm_collect_hreflang(sm_query *query)
{
    sm_query_clear_marks(query);
    for (size_t i = 0; i < sm_facts_note_count(query->facts, SM_NOTE_HREFLANG); i++) {
        const sm_note *note = sm_facts_note(query->facts, SM_NOTE_HREFLANG, i);
        if (!sm_is_indexable(query, note->page))
            continue;
        sm_row row = {
            .label = sm_graph_url(query->graph, note->page), .key = note->page, .count = i};
        if (fault_of(query, note))
            sm_query_add(query, row);
        row.count = NO_NOTE;
        if (sm_query_mark(query, note->page) &&
            !sm_facts_names(query->facts, SM_NOTE_HREFLANG, note->page, note->page))
            sm_query_add(query, row);
    }
}

static sm_cell problem_cell(sm_query *query, const sm_row *row)
{
    if (row->count == NO_NOTE)
        return sm_text_cell(SM_STR("does not name itself"));
    return sm_text_cell(sm_str_of(fault_of(query, note_of(query, row))));
}

static sm_cell code_cell(sm_query *query, const sm_row *row)
{
    uint32_t code = row->count == NO_NOTE ? SM_NOT_INTERNED : note_of(query, row)->detail;
    return sm_text_cell(sm_interner_text(&query->facts->texts, code));
}

static sm_cell alternate_cell(sm_query *query, const sm_row *row)
{
    uint32_t url = row->count == NO_NOTE ? SM_NOT_INTERNED : note_of(query, row)->subject;
    return sm_text_cell(sm_interner_text(&query->facts->texts, url));
}

const sm_column sm_hreflang_columns[] = {
    {"problem", .get = problem_cell},
    {"url", .get = sm_cell_label},
    {"code", .get = code_cell, .below = "code"},
    {"alternate", .get = alternate_cell, .below = "alternate"},
    {0},
};
