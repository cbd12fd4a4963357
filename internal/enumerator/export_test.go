package enumerator

// UseConstantHash gives the same key to every hashed state.
func (e *Enumerator) UseConstantHash() {
	e.hasher.codec.hashVertex = func(int32) uint64 { return 0 }
	e.hasher.codec.labelMultiplier = 0
}
