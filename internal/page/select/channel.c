#include "page/select/channel.h"

#include <errno.h>
#include <sys/socket.h>

enum {
    KEPT_BYTES = 1 << 20
};

typedef struct header {
    uint64_t note;
    uint64_t length;
} header;

/* Removes up to `count` bytes from `piece`, and returns how many more are to go. */
static size_t consume(struct iovec *piece, size_t count)
{
    size_t taken = SM_MIN(count, piece->iov_len);
    piece->iov_base = (char *)piece->iov_base + taken;
    piece->iov_len -= taken;
    return count - taken;
}

bool sm_channel_send(int socket, unsigned note, sm_str body)
{
    header head = {note, body.len};
    /* In one call, so that the peer wakes once. */
    struct iovec pieces[] = {{&head, sizeof head}, {(void *)body.ptr, body.len}};
    struct msghdr message = {.msg_iov = pieces, .msg_iovlen = SM_COUNT(pieces)};
    while (pieces[0].iov_len + pieces[1].iov_len) {
        ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        if (sent > 0)
            consume(&pieces[1], consume(&pieces[0], (size_t)sent));
    }
    return true;
}

static bool receive(int socket, void *room, size_t size)
{
    struct iovec rest = {room, size};
    while (rest.iov_len) {
        ssize_t got = recv(socket, rest.iov_base, rest.iov_len, 0);
        if (got > 0)
            consume(&rest, (size_t)got);
        else if (got == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool sm_channel_receive(int socket, unsigned *note, sm_buf *body)
{
    header head;
    sm_buf_release(body, KEPT_BYTES);
    if (!receive(socket, &head, sizeof head))
        return false;
    *note = (unsigned)head.note;
    void *room = sm_buf_push(body, head.length);
    return room && receive(socket, room, head.length);
}
