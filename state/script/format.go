package script

import (
	"regexp"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

var conversionPattern = regexp.MustCompile(`(?s)%(?:\(([^)]*)\))?(.)`)

// interpolate is format % values. Starlark's numeric conversions do not know
// a fraction, so each receives the integer or the float that it would print.
func interpolate(format string, values starlark.Value) (starlark.Value, error) {
	positional, isTuple := values.(starlark.Tuple)
	if !isTuple {
		positional = starlark.Tuple{values}
	}
	var arguments starlark.Tuple
	hasFraction := false
	for _, conversion := range conversionPattern.FindAllStringSubmatch(format, -1) {
		var argument starlark.Value
		dict, isDict := values.(*starlark.Dict)
		switch {
		case conversion[0] == "%%":
			continue
		case conversion[0][1] == '(' && isDict:
			argument, _, _ = dict.Get(starlark.String(conversion[1]))
		case conversion[0][1] != '(' && len(positional) > 0:
			argument, positional = positional[0], positional[1:]
		}
		if argument == nil { // Starlark reports it
			return starlark.Binary(syntax.PERCENT, starlark.String(format), values)
		}
		if f, isFraction := argument.(fraction); isFraction {
			argument, hasFraction = convertForVerb(f, conversion[2]), true
		}
		arguments = append(arguments, argument)
	}
	if _, isDict := values.(*starlark.Dict); hasFraction && (isDict || len(positional) == 0) {
		format, values = conversionPattern.ReplaceAllString(format, "%$2"), arguments
	}
	return starlark.Binary(syntax.PERCENT, starlark.String(format), values)
}

func convertForVerb(f fraction, verb string) starlark.Value {
	switch verb {
	case "d", "i", "o", "x", "X":
		return f.truncate()
	case "e", "f", "g", "E", "F", "G":
		nearest, _ := f.Rat().Float64()
		return starlark.Float(nearest)
	}
	return f
}
