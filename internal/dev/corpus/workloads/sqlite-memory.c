// Runs the statements of standard input on a database in memory. It needs no files.

#include <stdio.h>
#include <string.h>

#include "sqlite3.h"

static int refuse(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given) {
	return SQLITE_CANTOPEN;
}

static int noise(sqlite3_vfs *vfs, int size, char *bytes) {
	memset(bytes, 1, size);
	return size;
}

static sqlite3_vfs none = {.iVersion = 1, .mxPathname = 64, .zName = "none", .xOpen = refuse, .xRandomness = noise};

#ifdef SQLITE_OS_OTHER
int sqlite3_os_init(void) { return sqlite3_vfs_register(&none, 1); }

int sqlite3_os_end(void) { return SQLITE_OK; }
#endif

static int print(void *unused, int count, char **values, char **names) {
	for (int i = 0; i < count; i++)
		printf("%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
	return 0;
}

int main(void) {
	static char text[1 << 14] = "PRAGMA temp_store = MEMORY;";
	size_t used = strlen(text);
	fread(text + used, 1, sizeof text - used - 1, stdin);
	sqlite3 *db = NULL;
	if (sqlite3_vfs_register(&none, 1) || sqlite3_open(":memory:", &db) ||
	    sqlite3_exec(db, text, print, NULL, NULL)) {
		puts(sqlite3_errmsg(db));
		return 1;
	}
	return sqlite3_close(db);
}
