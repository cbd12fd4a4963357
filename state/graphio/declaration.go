package graphio

import (
	"fmt"
	"strings"

	"tggsolve/internal/text"
	"tggsolve/state"
)

var (
	declarationPattern = compileLazily(`(?i)^[\s"#/%]*(coordinates|coords|lattice)\s*[:=]\s*([\w-]+)`)
	// assignmentPattern matches data such as "coords = np.array(", which is no declaration.
	assignmentPattern = compileLazily(`^\s*\w+\s*=\s*[\w.]+\(`)
)

// hasAssignmentSign is far cheaper than declarationPattern, and than strings.ContainsAny.
func hasAssignmentSign(s string) bool { return strings.Contains(s, ":") || strings.Contains(s, "=") }

// readDeclarations applies each line such as "# coordinates: offset" or "# lattice: square".
func (b *builder) readDeclarations(first line) error {
	if !hasAssignmentSign(first.rest) {
		return nil
	}
	values := map[string]string{}
	for current := range first.iterateLines() {
		if !hasAssignmentSign(current.text) {
			continue
		}
		match := declarationPattern().FindStringSubmatch(current.text)
		if match == nil || assignmentPattern().MatchString(current.text) {
			continue
		}
		key := normalizeDeclarationKey(match[1])
		value := strings.ToLower(match[2])
		if previous, ok := values[key]; ok && previous != value {
			return newLineError(current.number, "the file declares both %q and %q as its %s", previous, value, key)
		}
		values[key] = value
		if err := b.applyDeclaration(key, value); err != nil {
			return addLineNumber(current.number, err)
		}
	}
	return nil
}

func normalizeDeclarationKey(key string) string {
	return strings.Replace(strings.ToLower(key), "coords", "coordinates", 1)
}

// applyDeclaration overrides an option. The key is "coordinates" or "lattice".
func (b *builder) applyDeclaration(key, value string) error {
	switch key + ":" + strings.ToLower(value) {
	case "coordinates:axial":
		b.Coords = state.Axial
	case "coordinates:offset":
		b.Coords = state.Offset
	case "lattice:triangular":
		b.Lattice = Triangular
	case "lattice:square":
		b.Lattice = Square
		b.Coords = state.Axial
	case "lattice:none":
		b.Lattice = NoLattice
		b.Coords = state.Axial
	default:
		if key == "lattice" { // an ordinary comment, such as "# lattice: 3x3"
			return nil
		}
		return fmt.Errorf("the file declares the unknown coordinates %s; expected axial or offset",
			text.QuotePrefix(value))
	}
	b.isDeclared = true
	return nil
}
