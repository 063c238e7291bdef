/* Classes of ASCII characters, computed: a table would cost more than it saves. */
#include <ctype.h>

static int between(int c, int first, int last) { return first <= c && c <= last; }

int isascii(int c) { return between(c, 0, 0x7f); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int isdigit(int c) { return between(c, '0', '9'); }
int isgraph(int c) { return between(c, '!', '~'); }
int islower(int c) { return between(c, 'a', 'z'); }
int isprint(int c) { return between(c, ' ', '~'); }
int isspace(int c) { return c == ' ' || between(c, '\t', '\r'); }
int isupper(int c) { return between(c, 'A', 'Z'); }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int iscntrl(int c) { return isascii(c) && !isprint(c); }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int isxdigit(int c) { return isdigit(c) || between(tolower(c), 'a', 'f'); }
int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : c; }
int toupper(int c) { return islower(c) ? c - 'a' + 'A' : c; }
