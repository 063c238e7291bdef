; A qemu plug-in that counts the instructions of each block that runs, and at the exit
; writes the sum to descriptor 3. It uses only calls that all versions of the interface have.

declare void @qemu_plugin_register_vcpu_tb_trans_cb(i64, ptr)
declare void @qemu_plugin_register_vcpu_tb_exec_cb(ptr, ptr, i32, ptr)
declare void @qemu_plugin_register_atexit_cb(i64, ptr, ptr)
declare i64 @qemu_plugin_tb_n_insns(ptr)
declare i64 @write(i32, ptr, i64)

@executed = internal global i64 0, align 8

define internal void @entered(i32 %cpu, i64 %length) nounwind {
  atomicrmw add ptr @executed, i64 %length monotonic
  ret void
}

define internal void @translated(i64 %plugin, ptr %block) nounwind {
  %length = call i64 @qemu_plugin_tb_n_insns(ptr %block)
  %data = inttoptr i64 %length to ptr
  call void @qemu_plugin_register_vcpu_tb_exec_cb(ptr %block, ptr @entered, i32 0, ptr %data)
  ret void
}

define internal void @report(i64 %plugin, ptr %sum) nounwind {
  call i64 @write(i32 3, ptr %sum, i64 8)
  ret void
}

define i32 @qemu_plugin_install(i64 %plugin, ptr %host, i32 %count, ptr %arguments) nounwind {
  call void @qemu_plugin_register_vcpu_tb_trans_cb(i64 %plugin, ptr @translated)
  call void @qemu_plugin_register_atexit_cb(i64 %plugin, ptr @report, ptr @executed)
  ret i32 0
}
