package report

import (
	"bufio"
	"strings"

	"tggsolve/internal/text"
)

var markdownReplacer = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
	"|", `\|`, "#", `\#`, "&", `\&`, "~", `\~`, "$", `\$`,
)

func escapeMarkdown(s string) string { return markdownReplacer.Replace(text.EscapeControls(s)) }

func (s Summary) writeMarkdown(w *bufio.Writer) {
	for _, field := range s {
		w.WriteString("- **" + escapeMarkdown(field.Label) + ":** " + escapeMarkdown(field.Value) + "\n")
	}
}

func (n Note) writeMarkdown(w *bufio.Writer) { w.WriteString(escapeMarkdown(string(n)) + "\n") }

func (p Prose) writeMarkdown(w *bufio.Writer) { p.toNote().writeMarkdown(w) }

func (p Picture) writeMarkdown(w *bufio.Writer) {
	var lines strings.Builder
	for _, line := range p {
		lines.WriteString(text.EscapeControls(line) + "\n")
	}
	body := lines.String()
	fence := "```"
	for strings.Contains(body, fence) { // a vertex's name could otherwise close the fence
		fence += "`"
	}
	w.WriteString(fence + "\n" + body + fence + "\n")
}

func (f Formula) writeMarkdown(w *bufio.Writer) { w.WriteString("$$\n" + f.LaTeX + "\n$$\n") }

func (t Table) writeMarkdown(w *bufio.Writer) {
	var delimiterRow strings.Builder
	delimiterRow.WriteString("|")
	for _, column := range t.Columns {
		w.WriteString("| " + escapeMarkdown(column.qualifyName(column.Title)) + " ")
		if column.Kind == TextColumn {
			delimiterRow.WriteString(" --- |")
		} else {
			delimiterRow.WriteString(" ---: |")
		}
	}
	w.WriteString("|\n" + delimiterRow.String() + "\n")
	for row := range t.iterateRows() {
		for _, cell := range row {
			w.WriteString("| " + escapeMarkdown(cell.String()) + " ")
		}
		w.WriteString("|\n")
	}
	if t.Notes != nil {
		w.WriteByte('\n')
		Note(strings.Join(t.Notes, " ")).writeMarkdown(w)
	}
}
