// Package arena allocates slices that are released together.
package arena

const minPageLength, maxPageLength = 1 << 8, 1 << 19

// An Arena keeps its pages when it is reset, so a sweep that alternates between two
// produces no garbage. It is not safe for concurrent use.
type Arena[T any] struct {
	pages       [][]T
	currentPage int // the pages before it are full
	capacity    int
}

// Reset releases every slice for reuse.
func (a *Arena[T]) Reset() {
	for i := range a.pages {
		a.pages[i] = a.pages[i][:0]
	}
	a.currentPage = 0
}

// Capacity returns the number of elements in all the pages.
func (a *Arena[T]) Capacity() int { return a.capacity }

// Allocate returns a slice of undefined content.
func (a *Arena[T]) Allocate(length int) []T {
	for ; ; a.currentPage++ {
		if a.currentPage == len(a.pages) {
			pageLength := max(length, minPageLength, min(a.capacity, maxPageLength))
			a.pages = append(a.pages, make([]T, 0, pageLength))
			a.capacity += pageLength
		}
		page := a.pages[a.currentPage]
		if end := len(page) + length; end <= cap(page) {
			a.pages[a.currentPage] = page[:end]
			return page[len(page):end:end]
		}
	}
}
