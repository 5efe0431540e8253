/* Tells files from pages by their names. A wrong guess costs one HEAD request, not a page. */
#include <stdlib.h>

#include "parse/url/url.h"

enum {
    MAX_EXTENSION = 8
};

/* Sorted. Endings that are also words, names or domains, such as .ai or .war, are left out. */
static const char file_extensions[][MAX_EXTENSION + 1] = {
    "3g2",     "3gp",   "7z",    "aab",  "aac",    "aif",    "aiff",  "apk",     "appimage", "asc",
    "asf",     "atom",  "avi",   "avif", "azw",    "azw3",   "bib",   "bin",     "bmp",      "bz2",
    "cbr",     "cbz",   "cer",   "chm",  "crl",    "crt",    "css",   "csv",     "dat",      "deb",
    "djvu",    "dll",   "dmg",   "doc",  "docm",   "docx",   "dotx",  "dvi",     "dwg",      "dxf",
    "eml",     "eot",   "eps",   "epub", "exe",    "flac",   "flv",   "geojson", "gif",      "glb",
    "gltf",    "gpg",   "gpx",   "gz",   "h5",     "hdf5",   "heic",  "heif",    "ico",      "ics",
    "img",     "ipa",   "ipynb", "iso",  "jar",    "jfif",   "jp2",   "jpeg",    "jpg",      "js",
    "json",    "jsonl", "jxl",   "kml",  "kmz",    "lz",     "lz4",   "lzma",    "m3u",      "m3u8",
    "m4a",     "m4b",   "m4v",   "md5",  "midi",   "mjs",    "mkv",   "mobi",    "mov",      "mp2",
    "mp3",     "mp4",   "mpeg",  "mpg",  "msi",    "msix",   "nupkg", "odg",     "odp",      "ods",
    "odt",     "oga",   "ogg",   "ogv",  "opus",   "otf",    "ova",   "parquet", "pdf",      "pem",
    "pkg",     "png",   "pps",   "ppsx", "ppt",    "pptx",   "psd",   "qcow2",   "rar",      "rdf",
    "rpm",     "rss",   "rtf",   "sha1", "sha256", "sha512", "sig",   "sqlite",  "srt",      "stl",
    "svg",     "svgz",  "swf",   "tar",  "tbz",    "tbz2",   "tgz",   "tif",     "tiff",     "toml",
    "torrent", "tsv",   "ttf",   "txt",  "txz",    "vcf",    "vmdk",  "vsix",    "vtt",      "wasm",
    "wav",     "webm",  "webp",  "whl",  "wma",    "wmv",    "woff",  "woff2",   "xls",      "xlsb",
    "xlsm",    "xlsx",  "xml",   "xpi",  "xps",    "xsd",    "xz",    "yaml",    "yml",      "zip",
    "zst",
};

static int compare_extensions(const void *a, const void *b)
{
    return strcmp(a, b);
}

bool sm_url_names_file(const sm_url *url)
{
    sm_str path = sm_url_path(url);
    const char *end = path.ptr + path.len;
    if (end[-1] == '/' || sm_str_ends_with(path, SM_STR(".html")))
        return false;

    /* A URL is always longer than this, and no listed extension has a slash. */
    const char *dot = memrchr(end - MAX_EXTENSION - 1, '.', MAX_EXTENSION + 1);
    if (!dot)
        return false;

    const char *start = dot + 1;
    char extension[MAX_EXTENSION + 1] = {0};
    for (size_t i = 0; start + i < end; i++)
        extension[i] = sm_to_lower(start[i]);
    return bsearch(extension, file_extensions, SM_COUNT(file_extensions), sizeof *file_extensions,
                   compare_extensions);
}

bool sm_url_hides_email(sm_str text)
{
    sm_url url;
    return sm_url_split(text, &url) &&
           sm_str_equal(sm_url_path(&url), SM_STR("/cdn-cgi/l/email-protection"));
}
