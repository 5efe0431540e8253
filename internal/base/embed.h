/* Files as C strings. The assembler reads them, relative to the top of the project. */
#ifndef SM_BASE_EMBED_H
#define SM_BASE_EMBED_H

#define SM_EMBED_FILE(path) ".incbin \"" path "\"\n"

/* Defines `const char symbol[]` as one or more SM_EMBED_FILE in a row. */
#define SM_EMBED(symbol, files)                                                                    \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #symbol "\n"                                                                 \
            ".hidden " #symbol "\n" #symbol ":\n" files ".byte 0\n"                                \
            ".popsection\n")

#endif
