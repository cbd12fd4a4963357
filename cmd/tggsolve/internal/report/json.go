package report

import (
	"bufio"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Value is a [Cell], an [Object], a [List], or a [Table], which is a list of objects keyed by column.
//
// The nesting is written here because the layout has one row a line, and a [jsontext.Encoder]
// puts either every member on a line of its own or the whole document on one.
type Value interface {
	writeJSON(w *bufio.Writer, indent string)
}

// An Object keeps its fields in order.
type Object []Field

// A Field is a member of an [Object].
type Field struct {
	Key   string
	Value Value
}

// WithField returns o with another field.
func (o Object) WithField(key string, value Value) Object {
	return append(slices.Clip(o), Field{Key: key, Value: value})
}

// A List builds its items as they are written.
type List struct {
	Len  int
	Item func(i int) Value
}

// NewList returns the list of the values that convert gives for the items.
func NewList[T any](items []T, convert func(T) Value) List {
	return List{Len: len(items), Item: func(i int) Value { return convert(items[i]) }}
}

func (c Cell) writeJSON(w *bufio.Writer, _ string) {
	switch c.kind {
	case emptyCell:
		w.WriteString("null")
	case boolCell, integerCell, floatCell:
		w.WriteString(c.text)
	default:
		w.Write(appendJSONString(w.AvailableBuffer(), c.text))
	}
}

// appendJSONString also escapes DEL and the C1 controls, which JSON allows but a terminal may act on.
func appendJSONString(dst []byte, s string) []byte {
	start := len(dst)
	dst, _ = jsontext.AppendQuote(dst, s) // the only error is invalid UTF-8, which is replaced by U+FFFD
	if !strings.ContainsFunc(s, unicode.IsControl) {
		return dst
	}
	quoted := string(dst[start:])
	dst = dst[:start]
	for _, r := range quoted {
		if unicode.IsControl(r) {
			dst = fmt.Appendf(dst, `\u%04x`, r)
		} else {
			dst = append(dst, string(r)...)
		}
	}
	return dst
}

func formatJSONKey(key string) string { return string(appendJSONString(nil, key)) + ": " }

func isCell(value Value) bool {
	_, ok := value.(Cell)
	return ok
}

func (o Object) writeJSON(w *bufio.Writer, indent string) {
	isInline := indent != "" && !slices.ContainsFunc(o, func(f Field) bool { return !isCell(f.Value) })
	writeItems(w, "{}", indent, isInline, len(o), func(i int, indent string) {
		w.Write(append(appendJSONString(w.AvailableBuffer(), o[i].Key), ": "...))
		o[i].Value.writeJSON(w, indent)
	})
}

func (l List) writeJSON(w *bufio.Writer, indent string) {
	isInline := l.Len == 0 || isCell(l.Item(0))
	writeItems(w, "[]", indent, isInline, l.Len, func(i int, indent string) { l.Item(i).writeJSON(w, indent) })
}

func (t Table) writeJSON(w *bufio.Writer, indent string) {
	keys := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		keys[i] = formatJSONKey(column.Key)
	}
	writeItems(w, "[]", indent, t.RowCount == 0, t.RowCount, func(rowIndex int, _ string) {
		row := t.Row(rowIndex)
		writeItems(w, "{}", "", true, len(row), func(i int, _ string) {
			w.WriteString(keys[i])
			row[i].writeJSON(w, "")
		})
	})
}

// writeItems writes count items between brackets: on one line if isInline, and otherwise one a line.
func writeItems(w *bufio.Writer, brackets, indent string, isInline bool, count int, writeItem func(int, string)) {
	itemIndent := ""
	separator := ", "
	w.WriteByte(brackets[0])
	if !isInline {
		itemIndent = indent + "  "
		separator = ",\n" + itemIndent
		w.WriteString(separator[1:])
	}
	for i := range count {
		if i > 0 {
			w.WriteString(separator)
		}
		writeItem(i, itemIndent)
	}
	if !isInline {
		w.WriteString("\n" + indent)
	}
	w.WriteByte(brackets[1])
}
