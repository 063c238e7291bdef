// A qemu plug-in that prints how many instructions a program with one thread has run.
// Debian ships no header for version 1 of the interface, so the four calls are declared here.

#include <inttypes.h>
#include <stdio.h>

typedef uint64_t plugin;
typedef struct block block;
enum { INLINE_ADD };

void qemu_plugin_register_vcpu_tb_trans_cb(plugin, void (*)(plugin, block *));
void qemu_plugin_register_vcpu_tb_exec_inline(block *, int operation, uint64_t *sum, uint64_t term);
void qemu_plugin_register_atexit_cb(plugin, void (*)(plugin, void *), void *);
size_t qemu_plugin_tb_n_insns(const block *);

const int qemu_plugin_version = 1;

static uint64_t executed;

static void translated(plugin self, block *b) {
	qemu_plugin_register_vcpu_tb_exec_inline(b, INLINE_ADD, &executed, qemu_plugin_tb_n_insns(b));
}

static void report(plugin self, void *sum) { fprintf(stderr, "\n%" PRIu64, *(uint64_t *)sum); }

int qemu_plugin_install(plugin self, const void *host, int argc, char **argv) {
	qemu_plugin_register_vcpu_tb_trans_cb(self, translated);
	qemu_plugin_register_atexit_cb(self, report, &executed);
	return 0;
}
