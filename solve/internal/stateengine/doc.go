// Package stateengine solves the forward equations of Proposition 5.3,
//
//	P'_S = −λ(S)·P_S + Σ r(v)·P_(S+v),
//
// in one sweep over the layers of the chain. The sweeps differ in what they
// compute of each P_S: two integrals, exactly ([SolveExactly]) or in floating
// point ([SolveApproximately]); the function itself ([FindFormulas]); or only which
// states must have equal functions ([LumpChain]).
//
// The integrals are τ₀ = ∫ P_S dt, the expected sojourn time, and τ₁ = ∫ t·P_S dt:
//
//	λ·τ₀ = [S = G] + Σ r·τ₀(S+v)
//	λ·τ₁ = τ₀ + Σ r·τ₁(S+v)
//
// In an absorbing state the sweeps keep the two sums instead. The first is the probability of that state,
// and the second its contribution to the mean absorption time. Over the transient states,
//
//	E[T] = Σ τ₀,   E[T²] = 2·Σ τ₁,
//
// so only the variance needs τ₁.
package stateengine
