package research

import (
	"glassbox/internal/feature/research/api"
	"glassbox/internal/server"
)

func (s *Service) addComment(c *server.Call, entry api.FieldCommentEntry) (api.ResearchRecord, error) {
	return s.Comment(c.Context(), ActorOf(c.Visitor), entry)
}

func (s *Service) deleteComment(c *server.Call) (api.ResearchRecord, error) {
	return s.DeleteComment(c.Context(), ActorOf(c.Visitor), c.Query("session_id"), c.PathValue("comment"))
}

func (s *Service) sendBack(c *server.Call, ask api.SendingBack) (api.ResearchRecord, error) {
	return s.SendBack(c.Context(), ActorOf(c.Visitor), ask)
}

func (s *Service) takeBack(c *server.Call) (api.ResearchRecord, error) {
	return s.TakeBack(c.Context(), ActorOf(c.Visitor), c.Query("session_id"))
}

func (s *Service) resubmit(c *server.Call, ask api.Resubmission) (api.ResearchRecord, error) {
	return s.Resubmit(c.Context(), ActorOf(c.Visitor), ask.SessionID)
}

func (s *Service) deleteEarlierWords(c *server.Call) (api.ResearchRecord, error) {
	return s.DeleteEarlier(c.Context(), ActorOf(c.Visitor), c.Query("session_id"), c.Query("field"))
}
