package shell

// Jobs gives a channel for each background job that is running, which is closed when it has ended.
func (s *Shell) Jobs() (ends []<-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.kept {
		if !p.ended() {
			ends = append(ends, p.done)
		}
	}
	return ends
}
