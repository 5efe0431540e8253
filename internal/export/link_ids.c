/*
 * MD5 (RFC 1321) is one chain of dependent steps, and OpenSSL hashes one message at a time. Here
 * each lane of a vector has a message of its own, which is 32 bytes and so fills one block.
 */
#include "export/link_ids.h"

enum {
    LANES = 16,
    ID_WORDS = sizeof(sm_id) / sizeof(uint32_t),
    BLOCK_WORDS = 16,
};

typedef uint32_t lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));

/* Up to LANES links. */
typedef struct batch {
    sm_id page;
    const sm_id *targets;
    size_t count;
    sm_id *out;
} batch;

static const uint32_t first_state[ID_WORDS] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
static const uint32_t sines[64] = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391,
};
static const struct {
    uint8_t first_word;
    uint8_t word_step;
    uint8_t rotations[4];
} rounds[4] = {
    {0, 1, {7, 12, 17, 22}},
    {1, 5, {5, 9, 14, 20}},
    {5, 3, {4, 11, 16, 23}},
    {0, 7, {6, 10, 15, 21}},
};

static uint32_t word_of(const sm_id *id, size_t index)
{
    uint32_t word;
    memcpy(&word, id->bytes + index * sizeof word, sizeof word);
    return le32toh(word);
}

SM_ALWAYS_INLINE void hash_batch_with(sm_isa isa, batch *links)
{
    (void)isa;
    lanes zero = {0};
    /* The padding is one set bit after the message, and its length in bits at the end. */
    lanes block[BLOCK_WORDS] = {[2 * ID_WORDS] = zero + 0x80, [BLOCK_WORDS - 2] = zero + 256};
    lanes state[ID_WORDS];
    for (size_t word = 0; word < ID_WORDS; word++) {
        state[word] = zero + first_state[word];
        block[word] = zero + word_of(&links->page, word);
        for (size_t lane = 0; lane < links->count; lane++)
            block[ID_WORDS + word][lane] = word_of(&links->targets[lane], word);
    }
#pragma GCC unroll 64
    for (size_t step = 0; step < SM_COUNT(sines); step++) {
        size_t round = step / BLOCK_WORDS;
        lanes b = state[1], c = state[2], d = state[3];
        lanes sum = round == 0   ? (b & c) | (~b & d)
                    : round == 1 ? (b & d) | (c & ~d)
                    : round == 2 ? b ^ c ^ d
                                 : c ^ (b | ~d);
        size_t word = (rounds[round].first_word + rounds[round].word_step * step) % BLOCK_WORDS;
        sum += state[0] + block[word] + sines[step];
        unsigned rotation = rounds[round].rotations[step % 4];
        state[0] = d;
        state[1] = b + (sum << rotation | sum >> (32 - rotation));
        state[2] = b;
        state[3] = c;
    }
    lanes digests[ID_WORDS] = {state[0], state[1], state[2], state[3]};
    for (size_t lane = 0; lane < links->count; lane++) {
        for (size_t word = 0; word < ID_WORDS; word++) {
            uint32_t bytes = htole32(digests[word][lane] + first_state[word]);
            memcpy(links->out[lane].bytes + word * sizeof bytes, &bytes, sizeof bytes);
        }
    }
}

SM_FOR_EACH_ISA(hash_batch, hash_batch_with, batch)

void sm_link_ids_compute(sm_isa isa, sm_id page, const sm_id *targets, size_t count, sm_id *out)
{
    for (size_t done = 0; done < count; done += LANES)
        hash_batch(isa,
                   &(batch){page, targets + done, SM_MIN(count - done, (size_t)LANES), out + done});
}
