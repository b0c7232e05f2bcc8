package rig

import "testing"

// For gives the same Rig to a subtest or a fuzz input, so that its clients fail that one.
func (r *Rig) For(t testing.TB) *Rig {
	same := *r
	same.t = t
	return &same
}
