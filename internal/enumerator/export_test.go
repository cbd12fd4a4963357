package enumerator

// UseConstantHash gives the same key to every hashed state.
func (e *Enumerator) UseConstantHash() { e.hasher.codec.keyMultiplier = 0 }
