package graphio

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode"

	"tggsolve/internal/limits"
	"tggsolve/internal/text"
	"tggsolve/state"
)

const (
	letterMarks = "oO*xX@"
	marks       = "#" + letterMarks
)

var (
	pictureSymbols = strings.NewReplacer("•", "o", "●", "o", "○", "o", "×", "x", "·", ".", `"`, "",
		"─", "-", "—", "-", "–", "-", "╱", "/", "╲", `\`, "│", "|")
	cellDelimiters = strings.NewReplacer(";", ",", "\t", ",")
	// commentStartPattern matches a comment marker that cannot start a row, or # before a word.
	commentStartPattern = compileLazily(`^\s*(%|//|#+\s+[^\PLoOxX]\pL\pL)`)

	// rowStartPattern matches a line that starts with two equal marks, apart or joined by strokes.
	rowStartPattern = compileLazily(`^[\s.]*(o[-\s.]+o|O[-\s.]+O|x[-\s.]+x|X[-\s.]+X|\*[-\s.]+\*|` +
		`@[-\s.]+@|#[-\s.]+#)($|[^\pL\d])`)
	// annotatedRowPattern matches a line that starts with marks, such as "oo top", "o===o" or "## <- top",
	// but not a word or a legend such as "o = vertex".
	annotatedRowPattern = compileLazily(
		`^[\s.(\[]*(?:([oO*xX@])[oO*xX@]*(?:[^\pL\d\s*]|\s+[^\s=])|(#)[#.]*\s*(?:<-|←))`)

	errNotPictureRow = errors.New(`a picture has the marks # o * x @, the strokes - / \ |, and . or a space for ` +
		`none; start a title or a note with # and a word`)
)

func isMark(c byte) bool { return strings.IndexByte(marks, c) >= 0 }

// isPictureRow reports whether s has only the characters of a picture, and is no comment such as "//" or "# ---".
func isPictureRow(s string) bool {
	if strings.Trim(s, marks+". \t,;") == "" {
		return true
	}
	s = strings.TrimSpace(s)
	return strings.Trim(s, marks+strokes+". \t") == "" && (!isComment(s) || s[0] == '#' && isMark(s[len(s)-1]))
}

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
	return commentStartPattern().MatchString(s) || isComment(s) && isProse(strings.Trim(s, "# \t"))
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
		isRow := isPictureRow(current.text)
		switch {
		case isRow && isBlank(current.text), !isRow && isPictureComment(current.text):
		case isRow && strings.ContainsAny(current.text, letterMarks+"."):
			return true
		case isRow:
			endsWithRow = true
		case !isComment(current.text) && rowStartPattern().MatchString(current.text):
			return true
		default:
			endsWithRow = endsWithRow && isComment(current.text)
			contentCount++
		}
		if contentCount > maxPreambleLines {
			return false
		}
	}
	return endsWithRow
}

// couldBeNamedEdges reports whether the lines of an apparent picture are worth reading as edges: its first
// row is like "x -- o", or all its rows could be comments, such as "####", and it has several other lines.
func couldBeNamedEdges(lines []line) bool {
	content := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !l.hasContent() })
	i := slices.IndexFunc(content, func(l line) bool { return isPictureRow(l.text) })
	if i < 0 {
		return len(content) > 1
	}
	row := content[i].text
	names := strings.FieldsFunc(row, func(r rune) bool { return strings.ContainsRune(" \t,;-", r) })
	return len(names) == 2 && names[0] != names[1] && !strings.ContainsAny(row, `./\`) &&
		strings.ContainsAny(row, letterMarks)
}

// readPictureOrNames reads a picture, unless the file is also, or only, valid as edges between names.
func (b *builder) readPictureOrNames(first line, lines []line) error {
	names := *b
	if !couldBeNamedEdges(lines) || names.readNames(first, lines) != nil || !names.isValid() {
		return b.readPicture(first)
	}
	picture := *b
	if picture.readPicture(first) == nil && picture.isValid() {
		return errors.New("ambiguous: the rows could be a picture (--input-format picture), " +
			"or edges between names (--input-format edges)")
	}
	*b = names
	return nil
}

func (b *builder) isValid() bool {
	_, err := b.buildInput()
	return err == nil
}

func (b *builder) readPicture(first line) error {
	rows, skipped, err := listPictureRows(first)
	if err != nil {
		return err
	}
	b.addTitles(skipped, line.hasContent)
	if content := listFirstLines(first); len(rows) == 0 && len(content) > 0 {
		return newRowError(content[len(content)-1], errNotPictureRow)
	}
	if err := alignColumns(rows); err != nil {
		return err
	}
	b.Format = Picture
	if slices.ContainsFunc(rows, func(row line) bool { return strings.ContainsAny(row.text, strokes) }) {
		return b.readStrokes(rows)
	}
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
		if err := limits.CheckVertexCount(len(b.points)); err != nil {
			return err
		}
	}
	if len(b.points) > 0 {
		b.convertColumnsToCoordinates(rows)
	}
	return nil
}

// convertColumnsToCoordinates replaces the column of each point with its x.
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
	for i := range b.points {
		point := &b.points[i]
		if isStaggered {
			point.X = (point.X - point.Y) >> 1
		} else if isSpaced {
			point.X >>= 1
		}
	}
	b.translateToOrigin(isStaggered)
}

// translateToOrigin makes the least x and y 0. A staggered picture shows the grid itself,
// so its points, which are axial, are then converted to give the same graph in any coordinates.
func (b *builder) translateToOrigin(isStaggered bool) {
	least := b.points[0]
	for _, point := range b.points {
		least = state.Point{X: min(least.X, point.X), Y: min(least.Y, point.Y)}
	}
	for i, point := range b.points {
		b.points[i] = state.Point{X: point.X - least.X, Y: point.Y - least.Y}
		if isStaggered {
			b.points[i] = b.Coords.FromAxial(b.points[i])
		}
	}
}

// listPictureRows separates the rows from the skipped titles and comments. It rejects any of those that could be a row.
func listPictureRows(first line) (rows, skipped []line, err error) {
	hasComment := false
	rowsAboveComment := 0
	for current := range iteratePictureLines(first) {
		isRule := len(rows) == 0 && isBlank(current.text) && !strings.ContainsAny(current.text, `\|`)
		switch {
		case isRule:
		case isPictureRow(current.text):
			rows = append(rows, current)
		case rowStartPattern().MatchString(current.text):
			return nil, nil, newRowError(current, errNotPictureRow)
		case isPictureComment(current.text):
			if !hasComment {
				rowsAboveComment = len(rows)
			}
			hasComment = hasComment || len(rows) <= 1
			skipped = append(skipped, current)
		case len(rows) > 0 || !isProse(current.text):
			return nil, nil, newRowError(current, errNotPictureRow)
		case !prosePattern().MatchString(current.text): // as in "a b" or "1--2"
			return nil, nil, newRowError(current, errNamedPicture)
		default:
			skipped = append(skipped, current)
		}
	}
	isChecked := map[string]bool{}
	for _, current := range skipped {
		match := annotatedRowPattern().FindStringSubmatch(current.text)
		if match == nil || isChecked[match[1]+match[2]] {
			continue
		}
		mark := match[1] + match[2]
		isChecked[mark] = true
		if slices.ContainsFunc(rows, func(row line) bool { return strings.Contains(row.text, mark) }) {
			return nil, nil, newRowError(current, errNotPictureRow)
		}
	}
	// A first row of # alone next to a comment is often the comment's border.
	if hasComment && len(rows) > 1 && strings.Trim(rows[0].text, "# ") == "" &&
		!strings.Contains(strings.TrimSpace(rows[0].text), " ") {
		hasLetterMark := func(row line) bool { return strings.ContainsAny(row.text, letterMarks) }
		if slices.ContainsFunc(rows, hasLetterMark) || rowsAboveComment == 1 {
			return nil, nil, newLineError(rows[0].number, "ambiguous: %s could be a row of the picture, or part of a "+
				"comment; delete the line, or write the row with the mark o", text.QuotePrefix(rows[0].text))
		}
	}
	return rows, skipped, nil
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
