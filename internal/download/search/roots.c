#include "download/search/roots.h"

void sm_roots_init(sm_roots *roots)
{
    *roots = (sm_roots){.lock = PTHREAD_RWLOCK_INITIALIZER};
}

void sm_roots_deinit(sm_roots *roots)
{
    sm_interner_deinit(&roots->starts);
    sm_interner_deinit(&roots->redirected);
    pthread_rwlock_destroy(&roots->lock);
}

uint32_t sm_roots_add(sm_roots *roots, sm_str folder, bool is_start)
{
    sm_str_cut(&folder, '/');
    SM_SCOPED(sm_buf) key = {0};
    sm_url_percent_decode(sm_str_drop(folder, 1), &key);
    sm_buf_add_char(&key, '/');
    pthread_rwlock_wrlock(&roots->lock);
    uint32_t id = sm_interner_add(is_start ? &roots->starts : &roots->redirected, sm_buf_str(&key));
    pthread_rwlock_unlock(&roots->lock);
    if (key.failed || id == SM_NOT_INTERNED)
        roots->failed = true;
    return id;
}

static sm_root find(sm_roots *roots, const sm_url *url, size_t path_bytes, bool is_start)
{
    const sm_interner *folders = is_start ? &roots->starts : &roots->redirected;
    sm_str path = sm_str_take(sm_url_path(url), path_bytes);
    sm_root found = {0};
    SM_SCOPED(sm_buf) key = {0};
    sm_buf_add(&key, sm_url_site(url));
    pthread_rwlock_rdlock(&roots->lock);
    for (sm_str rest = path; folders->count && !(is_start && found.path_bytes);) {
        sm_str name = sm_str_cut(&rest, '/');
        if (!rest.ptr)
            break;
        sm_url_percent_decode(name, &key);
        sm_buf_add_char(&key, '/');
        uint32_t id = sm_interner_find(folders, sm_buf_str(&key));
        if (id != SM_NOT_INTERNED)
            found = (sm_root){path.len - rest.len, id};
    }
    pthread_rwlock_unlock(&roots->lock);
    if (key.failed)
        roots->failed = true;
    return found;
}

size_t sm_roots_start_bytes(sm_roots *roots, const sm_url *url)
{
    return find(roots, url, SIZE_MAX, true).path_bytes;
}

sm_root sm_roots_find_redirected(sm_roots *roots, const sm_url *url, size_t path_bytes)
{
    return find(roots, url, path_bytes, false);
}

bool sm_roots_contain(sm_roots *roots, const sm_url *url)
{
    return sm_roots_start_bytes(roots, url) || find(roots, url, SIZE_MAX, false).path_bytes;
}
