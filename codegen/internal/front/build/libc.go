package build

// A module that is written for no CPU in particular declares malloc with
// whatever width its author's machine has. This file fits such calls to C's types.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// libcTypes has the result and then the named parameters of C's functions:
// i for int, l for long, z for size_t, and - for what is no integer.
var libcTypes = map[string]string{
	"malloc": "-z", "calloc": "-zz", "realloc": "--z", "aligned_alloc": "-zz", "sbrk": "-l",
	"memcpy": "---z", "memmove": "---z", "memset": "--iz", "memcmp": "i--z", "bcmp": "i--z", "memchr": "--iz", "bzero": "--z",
	"strlen": "z-", "strnlen": "z-z", "strcmp": "i--", "strncmp": "i--z", "strncpy": "---z", "strncat": "---z",
	"strchr": "--i", "strrchr": "--i", "strndup": "--z", "strspn": "z--", "strcspn": "z--",
	"exit": "-i", "_exit": "-i", "_Exit": "-i", "write": "li-z", "read": "li-z", "close": "ii",
	"putchar": "ii", "getchar": "i", "puts": "i-", "putc": "ii-", "fputc": "ii-", "fputs": "i--", "getc": "i-", "fgetc": "i-",
	"fgets": "--i-", "fwrite": "z-zz-", "fread": "z-zz-", "fflush": "i-",
	"printf": "i-", "fprintf": "i--", "sprintf": "i--", "snprintf": "i-z-", "scanf": "i-", "sscanf": "i--",
	"fseek": "i-li", "ftell": "l-", "fclose": "i-", "feof": "i-", "ferror": "i-", "ungetc": "ii-", "fscanf": "i--",
	"getline": "l---", "getdelim": "l--i-", "setvbuf": "i--iz", "asprintf": "i--", "open": "i-i", "lseek": "lili",
	"time": "l-", "clock": "l", "system": "i-", "sleep": "ii", "usleep": "ii", "strftime": "z-z--",
	"wcslen": "z-", "putwchar": "ii", "mbstowcs": "z--z", "wcstombs": "z--z", "setlocale": "-i-",
	"abs": "ii", "labs": "ll", "atoi": "i-", "atol": "l-", "strtol": "l--i", "strtoul": "z--i",
	"rand": "i", "srand": "-i", "qsort": "--zz-", "bsearch": "---zz-", "ldexp": "--i",
	"toupper": "ii", "tolower": "ii", "isalpha": "ii", "isdigit": "ii", "isalnum": "ii",
	"isspace": "ii", "isupper": "ii", "islower": "ii",
}

// returnsTwice knows such functions of the C library by name, since simple compilers leave the attribute out.
func returnsTwice(name string) bool {
	switch name {
	case "setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "getcontext", "vfork":
		return true
	}
	return false
}

// libcFits reports whether c has as many arguments as C's function of its name.
func (b *Builder) libcFits(c *Call) bool {
	n := len(c.Global.cTypes) - 1
	return !b.m.symbol(c.Global.target).Defined && (len(c.Args) == n || len(c.Args) > n && c.Type.Variadic)
}

func (b *Builder) callLibc(c *Call) Value {
	letters, declared := c.Global.cTypes, c.resultType()
	for i := range len(letters) - 1 {
		arg := &c.Args[i]
		arg.Value = b.fitInt(arg.Value, b.cType(letters[i+1], arg.Type), letters[i+1])
	}
	params := make([]*Type, len(letters)-1)
	for i := range params {
		params[i] = c.Args[i].Type
	}
	c.Type = b.m.Func(b.cType(letters[0], declared), params, c.Type.Variadic)
	return b.fitInt(b.call(c), declared, letters[0])
}

// cType returns the type that C has where the module has declared.
func (b *Builder) cType(letter byte, declared *Type) *Type {
	switch {
	case declared.Kind != Int || letter == '-':
		return declared
	case letter == 'i':
		return b.m.I32
	}
	return b.m.intPtr
}

func (b *Builder) fitInt(x Value, t *Type, letter byte) Value {
	switch {
	case x.Type == t:
		return x
	case letter == 'z' || x.Type == b.m.I1:
		return Value{t, b.resize(ir.ZExt, t.ssa, x.id)}
	}
	return Value{t, b.resize(ir.SExt, t.ssa, x.id)}
}

// isOddMain reports whether fn is a main whose result the start-up code could
// not read as C's int: it has none, or one that takes several registers.
func (m *Module) isOddMain(fn *Global) bool {
	result := fn.Type.Elem
	return fn.Name == "main" && (result.Kind == Void || result.Kind == Int && result.size > m.intPtr.size)
}

func (b *Builder) exitStatus(result Value) ir.Value {
	if result.Type.Kind == Void {
		return b.f.Const(ir.I32, 0)
	}
	return b.fitInt(result, b.m.I32, 'i').id
}
