1:	beq+ 1b
	beq- 1b
	bne+ cr1,2f
	bdnz- 2f
2:	addis 30,30,_GLOBAL_OFFSET_TABLE_-1b@ha
	addi %r30,%r30,_GLOBAL_OFFSET_TABLE_-1b@l
	bl __tls_get_addr+32768(tls@tlsgd)@plt
	add 9,9,tls@tls
	mftbu 3
	mftb 4
	b $
	bl $+4
	bne $-8
	.long $, $-1b
