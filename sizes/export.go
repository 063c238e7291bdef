package sizes

// The report for other programs.

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// WriteJSON writes an array with an object for each row.
func (report *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report.Rows)
}

// WriteCSV writes a heading, and a line for each row. Text that a spreadsheet
// would take for a formula or a number starts with an apostrophe.
func (report *Report) WriteCSV(w io.Writer) error {
	records := make([][]string, 1+len(report.Rows))
	for _, column := range csvColumns {
		records[0] = append(records[0], column.name)
		for i := range report.Rows {
			records[1+i] = append(records[1+i], column.cell(&report.Rows[i]))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

type csvColumn struct {
	name string
	cell func(*Row) string
}

var csvColumns = []csvColumn{
	plain("target", func(r *Row) string { return r.Target }),
	plain("model", func(r *Row) string { return r.Model }),
	plain("pic", func(r *Row) bool { return r.PIC }),
	plain("relax", func(r *Row) bool { return r.Relax }),
	plain("large_data_threshold", func(r *Row) uint64 { return r.Threshold }),
	plain("large_data", func(r *Row) string { return r.LargeData }),
	plain("small_data", func(r *Row) string { return r.SmallData }),
	plain("level", func(r *Row) string { return r.Level }),
	plain("ok", func(r *Row) bool { return r.OK }),
	plain("best", func(r *Row) bool { return r.Best }),
	plain("text", func(r *Row) uint64 { return r.Text }),
	plain("rodata", func(r *Row) uint64 { return r.ROData }),
	plain("data", func(r *Row) uint64 { return r.Data }),
	plain("bss", func(r *Row) uint64 { return r.BSS }),
	plain("total", func(r *Row) uint64 { return r.Total }),
	plain("program_text", func(r *Row) uint64 { return r.ProgramText }),
	plain("runtime_text", func(r *Row) uint64 { return r.RuntimeText }),
	plain("import_text", func(r *Row) uint64 { return r.ImportText }),
	plain("got", func(r *Row) uint64 { return r.GOT }),
	plain("plt", func(r *Row) uint64 { return r.PLT }),
	plain("thunks", func(r *Row) uint64 { return r.Thunks }),
	plain("dynamic_relocs", func(r *Row) int { return r.DynamicRelocs }),
	plain("room", func(r *Row) string {
		if r.Room == nil {
			return ""
		}
		return fmt.Sprint(r.Room.Bytes)
	}),
	plain("references", func(r *Row) int { return r.References }),
	plain("reference_bytes", func(r *Row) int { return r.ReferenceBytes }),
	plain("estimated_cycles", func(r *Row) int { return r.EstimatedCycles }),
	guarded("dearest_function", func(r *Row) string { return firstName(r.Functions) }),
	guarded("dearest_symbol", func(r *Row) string { return firstName(r.Symbols) }),
	guarded("imports", func(r *Row) string { return strings.Join(r.Imports, " ") }),
	guarded("searched", func(r *Row) string { return r.Searched }),
	guarded("flags", func(r *Row) string { return r.Flags }),
	guarded("error", func(r *Row) string { return r.Error }),
	optional("instructions", func(r *Row) (int64, bool) { return int64(r.Instructions), r.Instructions > 0 }),
	optional("stock_linker_total", func(r *Row) (int64, bool) { return r.totalBy(StockLinker) }),
	optional("ordering_saves", func(r *Row) (int64, bool) { return r.savedBy(Ordered, GivenOrder) }),
	optional("folding_saves", func(r *Row) (int64, bool) { return r.savedBy(Folded, Ordered) }),
}

func plain[T string | bool | int | uint64](name string, value func(*Row) T) csvColumn {
	return csvColumn{name, func(r *Row) string { return fmt.Sprint(value(r)) }}
}

func optional(name string, value func(*Row) (int64, bool)) csvColumn {
	return plain(name, func(r *Row) string {
		n, known := value(r)
		return either(known, fmt.Sprint(n), "")
	})
}

var (
	startsAsWord = regexp.MustCompile(`^([\pL_]|$)`)
	// convertible are the words that spreadsheets read as truth values or dates.
	convertible = regexp.MustCompile(`(?i)^(true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-. ]?\d+)$`)
)

func guarded(name string, value func(*Row) string) csvColumn {
	return csvColumn{name, func(r *Row) string {
		text := value(r)
		return either(startsAsWord.MatchString(text) && !convertible.MatchString(text), text, "'"+text)
	}}
}

func firstName(payers []Payer) string {
	if len(payers) == 0 {
		return ""
	}
	return payers[0].Name
}
