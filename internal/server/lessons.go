package server

import (
	"io"
	"net/http"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
)

func (s *Server) listLessons(w http.ResponseWriter, r *http.Request, _ visitor) error {
	all, err := s.lessons.List(r.Context())
	if err != nil {
		return err
	}
	return sendOK(w, wire.LessonList{Lessons: all})
}

func (s *Server) startLesson(w http.ResponseWriter, r *http.Request, v visitor) error {
	start := s.lessons.Start
	if r.URL.Query().Has("resume") {
		start = s.lessons.Resume
	}
	id, err := start(r.Context(), v.name, r.PathValue("lesson"))
	if err != nil {
		return err
	}
	return sendOK(w, wire.SessionRef{SessionID: id})
}

func (s *Server) lessonFile(w http.ResponseWriter, r *http.Request, _ visitor) error {
	source, err := s.lessons.Source(r.Context(), r.PathValue("lesson"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/toml; charset=utf-8")
	_, _ = io.WriteString(w, source)
	return nil
}

func (s *Server) addLesson(w http.ResponseWriter, r *http.Request, _ visitor) error {
	data, err := readBody(w, r, lesson.MaxFile, lesson.ErrTooLarge)
	if err != nil {
		return err
	}
	added, err := s.lessons.Add(r.Context(), data)
	if err != nil {
		return err
	}
	return sendOK(w, added)
}

func (s *Server) removeLesson(w http.ResponseWriter, r *http.Request, _ visitor) error {
	return sendDone(w, s.lessons.Remove(r.Context(), r.PathValue("lesson")))
}

func (s *Server) lessonFromSnapshot(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	var draft wire.LessonDraft
	if err := readJSON(w, r, &draft); err != nil {
		return err
	}
	added, err := s.lessons.AddFromSnapshot(r.Context(), session, draft)
	if err != nil {
		return err
	}
	return sendOK(w, added)
}

func (s *Server) lessonStatus(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	status, err := s.lessons.Status(r.Context(), session)
	if err != nil {
		return err
	}
	return sendOK(w, status)
}

func (s *Server) getProgress(w http.ResponseWriter, r *http.Request, v visitor) error {
	progress, err := s.lessons.Progress(r.Context(), v.name)
	if err != nil {
		return err
	}
	return sendOK(w, progress)
}

func (s *Server) chooseForLessons(w http.ResponseWriter, r *http.Request, v visitor) error {
	var choices wire.LessonChoices
	if err := readJSON(w, r, &choices); err != nil {
		return err
	}
	return sendDone(w, s.lessons.Choose(r.Context(), v.name, choices))
}
