__start:
	start_at __cmodel_start_without_arguments

__cmodel_bios_putchar:
	li	$t2, 0xb0		# the second table of the BIOS
	jr	$t2
	li	$t1, 0x3d

__cmodel_bios_flush_cache:
	li	$t2, 0xa0		# the first table
	jr	$t2
	li	$t1, 0x44
