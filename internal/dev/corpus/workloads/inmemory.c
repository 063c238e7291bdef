// Runs the SQL of standard input on a database in memory, and needs no operating system for it.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sqlite3.h"

#ifdef SQLITE_OS_OTHER
int sqlite3_os_init(void) { return SQLITE_OK; }
int sqlite3_os_end(void) { return SQLITE_OK; }
#endif

static int noFile(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *opened) {
	file->pMethods = 0;
	return SQLITE_CANTOPEN;
}

static int noise(sqlite3_vfs *vfs, int size, char *out) {
	memset(out, 1, size);
	return size;
}

static sqlite3_vfs nothing = {
	.iVersion = 1, .szOsFile = sizeof(sqlite3_file), .mxPathname = 16, .zName = "nothing",
	.xOpen = noFile, .xRandomness = noise,
};

static int print(void *unused, int count, char **values, char **names) {
	for (int i = 0; i < count; i++)
		printf("%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
	return 0;
}

int main(void) {
	static char text[1 << 16];
	for (int size = 0, more; (more = read(0, text + size, sizeof text - 1 - size)) > 0;)
		size += more;
	sqlite3 *db = 0;
	if (sqlite3_vfs_register(&nothing, 1) || sqlite3_open(":memory:", &db) ||
	    sqlite3_exec(db, "PRAGMA temp_store = MEMORY", 0, 0, 0) || sqlite3_exec(db, text, print, 0, 0)) {
		printf("%s\n", sqlite3_errmsg(db));
		return 1;
	}
	return sqlite3_close(db);
}
