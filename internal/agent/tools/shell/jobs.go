package shell

import "glassbox/internal/agent/sandbox"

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

// Servers lists those of the running jobs.
func (s *Shell) Servers() (servers []sandbox.Server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.kept {
		servers = append(servers, p.servers...)
	}
	return servers
}

func (s *Shell) closeServers(p *process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, server := range p.servers {
		s.options.Served(p.id, server, false)
	}
	p.servers = nil
}
