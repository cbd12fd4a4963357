// Package enum formats the values of enumerated types.
package enum

import "fmt"

// Format returns names[value], or a form such as "solve.Engine(9)" if value is out of range.
func Format[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprintf("%T(%d)", value, uint8(value))
}
