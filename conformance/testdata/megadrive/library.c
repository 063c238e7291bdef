volatile unsigned short frames;
short scores[8];
char unused_buffer[100] = "never named";

void tick(void) { frames++; }

void award(short player, short points) { scores[player] += points; }

short length(const volatile char *text)
{
	short n = 0;
	while (text[n])
		n++;
	return n;
}
