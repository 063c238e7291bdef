/* Uses initialised data, zeroed data, pointers in both, strings and a jump table. */
struct sprite { short x, y, speed; const char *name; };

extern volatile unsigned short frames;
extern short scores[8];
void tick(void);
short length(const char *text);
void award(short player, short points);

struct sprite sprites[] = {{1, 2, 3, "ship"}, {4, 5, -1, "rock"}, {7, 8, 2, "spaceship"}};
struct sprite *volatile player = &sprites[2];
static const char *const volatile levels[] = {"green hill", "hill", "marble"};

__attribute__((noinline)) void obey(struct sprite *s, short command)
{
	switch (command) {
	case 0: s->x += s->speed; break;
	case 1: s->y -= s->speed; break;
	case 2: award(0, length(s->name)); break;
	case 3: award(1, s->x); break;
	case 4: tick(); break;
	case 5: award(2, length(levels[frames])); break;
	}
}

int unused_cheat(void) { return length("up up down down"); }

int main(void)
{
	for (short command = 0; command < 7; command++)
		obey(player, command);
	return scores[0] + scores[1] + scores[2] + scores[3] + player->y + frames + 13;
}
