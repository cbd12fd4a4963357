package graphio

import (
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tggsolve/internal/text"
	"tggsolve/state"
	"tggsolve/state/graph"
)

const (
	letterMarks = "oO*xX"
	marks       = "#" + letterMarks
)

var (
	pictureSymbols = strings.NewReplacer("•", "o", "●", "o", "○", "o", "×", "x", "·", ".", `"`, "")
	cellDelimiters = strings.NewReplacer(";", ",", "\t", ",")
	// commentStartPattern matches a comment marker that cannot start a row, or # before a word.
	commentStartPattern = regexp.MustCompile(`^\s*(%|//|#+\s+[^\PLoOxX]\pL\pL)`)

	errNotPictureRow = errors.New("a picture has the marks # o * x, and . or a space for none; start a title with #")
)

func isPictureRow(s string) bool { return strings.Trim(s, marks+". \t,;") == "" }

// isProse reports whether most characters of s cannot be in a picture, so that it is no mistyped row.
func isProse(s string) bool {
	const minOtherCount = 2
	markCount, otherCount := 0, 0
	for _, r := range s {
		switch {
		case strings.ContainsRune(marks+".0", r):
			markCount++
		case !unicode.IsSpace(r) && r != ',' && r != ';':
			otherCount++
		}
	}
	return otherCount > markCount && otherCount >= minOtherCount
}

// isPictureComment recognizes a comment by its words, because # is also a mark.
func isPictureComment(s string) bool {
	return commentStartPattern.MatchString(s) || isComment(s) && isProse(strings.Trim(s, "# \t"))
}

// iteratePictureLines yields the lines that are not blank, in ASCII marks and without trailing comments.
func iteratePictureLines(first line) iter.Seq[line] {
	if !isPlainASCII(first.rest) || strings.Contains(first.rest, `"`) {
		first.rest = pictureSymbols.Replace(first.rest)
	}
	return func(yield func(line) bool) {
		for current := range first.iterateLines() {
			cells, comment, ok := strings.Cut(current.text, " #")
			if ok && strings.ContainsAny(cells, letterMarks) && isPictureRow(cells) && isPictureComment("#"+comment) {
				current.text = cells
			}
			if strings.Trim(current.text, " \t,;") != "" && !yield(current) {
				return
			}
		}
	}
}

// isPicture reports whether the file has a row of marks that cannot be a comment, or ends with a row of marks.
func isPicture(first line) bool {
	endsWithRow := false
	contentCount := 0
	for current := range iteratePictureLines(first) {
		switch {
		case isPictureComment(current.text):
		case !isPictureRow(current.text):
			endsWithRow = endsWithRow && isComment(current.text)
			contentCount++
		case strings.ContainsAny(current.text, letterMarks+"."):
			return true
		default:
			endsWithRow = true
		}
		if contentCount > maxPreambleLines {
			return false
		}
	}
	return endsWithRow
}

func (b *builder) readPicture(first line) error {
	rows, err := listPictureRows(first)
	if err != nil {
		return err
	}
	if content := listFirstLines(first); len(rows) == 0 && len(content) > 0 {
		return newRowError(content[len(content)-1], errNotPictureRow)
	}
	if err := alignColumns(rows); err != nil {
		return err
	}
	b.Format = Picture
	b.isInduced = true
	area := 0
	for _, row := range rows {
		area += len(row.text)
	}
	b.points = make([]state.Point, 0, min(area, maxReservedRows))
	for i, row := range rows {
		for column, c := range []byte(row.text) {
			if c != ' ' && c != '.' {
				b.points = append(b.points, state.Point{X: column, Y: len(rows) - 1 - i})
			}
		}
		if err := graph.CheckVertexCount(len(b.points)); err != nil {
			return err
		}
	}
	if len(b.points) > 0 {
		b.convertColumnsToCoordinates(rows)
	}
	return nil
}

// convertColumnsToCoordinates replaces the column of each point with its x, and makes the least x and y 0.
func (b *builder) convertColumnsToCoordinates(rows []line) {
	first := b.points[0]
	isStaggered := b.Lattice == Triangular && !slices.ContainsFunc(b.points, func(p state.Point) bool {
		return (p.X-p.Y-first.X+first.Y)%2 != 0
	})
	isSpaced := true
	for _, row := range rows {
		for column := 1 - first.X%2; column < len(row.text) && isSpaced; column += 2 {
			isSpaced = row.text[column] == ' '
		}
	}
	minY := b.points[len(b.points)-1].Y
	for i := range b.points {
		point := &b.points[i]
		point.Y -= minY
		if isStaggered {
			point.X = (point.X - point.Y) >> 1
		} else if isSpaced {
			point.X >>= 1
		}
	}
	minX := slices.MinFunc(b.points, state.Point.Compare).X
	for i := range b.points {
		b.points[i].X -= minX
		if isStaggered { // it shows the grid itself, so it is the same graph in any coordinates
			b.points[i] = b.Coords.FromAxial(b.points[i])
		}
	}
}

// listPictureRows returns the rows without titles and comments.
func listPictureRows(first line) ([]line, error) {
	var rows []line
	hasComment := false
	rowsAboveComment := 0
	for current := range iteratePictureLines(first) {
		switch {
		case isPictureRow(current.text):
			rows = append(rows, current)
		case isPictureComment(current.text):
			if !hasComment {
				rowsAboveComment = len(rows)
			}
			hasComment = hasComment || len(rows) <= 1
		case len(rows) > 0 || !isProse(current.text) && !isBlank(current.text):
			return nil, newRowError(current, errNotPictureRow)
		}
	}
	// A first row of # alone next to a comment is often the comment's border.
	if hasComment && len(rows) > 1 && strings.Trim(rows[0].text, "# ") == "" &&
		!strings.Contains(strings.TrimSpace(rows[0].text), " ") {
		hasLetterMark := func(row line) bool { return strings.ContainsAny(row.text, letterMarks) }
		if slices.ContainsFunc(rows, hasLetterMark) || rowsAboveComment == 1 {
			return nil, newLineError(rows[0].number, "ambiguous: %s could be a row of the picture, or part of a "+
				"comment; delete the line, or write the row with the mark o", text.QuotePrefix(rows[0].text))
		}
	}
	return rows, nil
}

// alignColumns rewrites the rows with one byte for each column: it removes a common
// indent of tabs, and joins the cells of a spreadsheet.
func alignColumns(rows []line) error {
	isUnindented := func(row line) bool { return !strings.HasPrefix(row.text, "\t") }
	for len(rows) > 0 && !slices.ContainsFunc(rows, isUnindented) {
		for i := range rows {
			rows[i].text = rows[i].text[1:]
		}
	}
	for i := range rows {
		rows[i].text = strings.TrimRight(rows[i].text, " \t,;")
	}
	if !slices.ContainsFunc(rows, func(row line) bool { return strings.ContainsAny(row.text, ",;\t") }) {
		return nil
	}
	for i, row := range rows {
		var columns []byte
		for cell := range strings.SplitSeq(cellDelimiters.Replace(row.text), ",") {
			cell = strings.TrimSpace(cell)
			if len(cell) > 1 {
				return newLineError(row.number, "the picture mixes tabs or commas with other spacing, "+
					"so its columns are ambiguous; use only spaces")
			}
			columns = append(columns, (cell + " ")[0])
		}
		rows[i].text = string(columns)
	}
	return nil
}
