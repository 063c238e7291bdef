_start:
	mfmsr	%r0
	ori	%r0, %r0, 0x2000	# floating point on
	mtmsr	%r0
	isync
	lis	%r1, 0x8170		# The top MiB of RAM is left to the loader.
	start_at __cmodel_start_without_arguments
