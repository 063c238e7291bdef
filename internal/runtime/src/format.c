/* The parts of a format that printf and scanf read alike. */
#include "format.h"

int __cmodel_read_count(const char **format)
{
	int count = 0;
	for (; **format >= '0' && **format <= '9'; ++*format)
		count = count >= INT_MAX / 10 ? INT_MAX : count * 10 + (**format - '0');
	return count;
}

int __cmodel_read_position(const char **format)
{
	const char *end = *format;
	int position = __cmodel_read_count(&end);
	if (position == 0 || *end != '$')
		return 0;
	*format = end + 1;
	return position;
}

void __cmodel_read_length(const char **format, struct length *length)
{
	length->size = sizeof(int);
	length->is_long = length->is_long_double = false;
	for (;; ++*format) {
		char c = **format;
		if (c == 'h')
			length->size /= 2;
		else if (c == 'j' || c == 'L' || (c == 'l' && length->is_long))
			length->size = sizeof(long long);
		else if (c == 'l' || c == 'z' || c == 't')
			length->size = sizeof(long);
		else
			return;
		length->is_long |= c == 'l';
		length->is_long_double |= c == 'L';
	}
}

void __cmodel_store_integer(void *to, int size, u64 value)
{
	if (size == sizeof(u64))
		*(u64 *)to = value;
	else if (size == sizeof(u32))
		*(u32 *)to = value;
	else if (size == sizeof(u16))
		*(u16 *)to = value;
	else
		*(u8 *)to = value;
}
