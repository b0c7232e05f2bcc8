package research

import (
	"context"
	"encoding/json"

	"glassbox/internal/feature/research/api"
)

// request is a stored call to the guide.
type request struct {
	api.GuideRequest
	// Quoted is the part of its text that came from people, where something private could be.
	Quoted string `json:"quoted"`
}

func (s *Service) requests(ctx context.Context, r *record, from int) ([]request, error) {
	if r.Requests < from {
		return nil, nil
	}
	rows, err := s.rows.requests(ctx, r.row.ID, from)
	if err != nil {
		return nil, err
	}
	return decodeAll[request](rows)
}

func decodeAll[T any](rows [][]byte) ([]T, error) {
	all := make([]T, len(rows))
	for i, row := range rows {
		if err := json.Unmarshal(row, &all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (r *record) putRequest(q request) {
	if r.extras.Requests == nil {
		r.extras.Requests = map[int][]byte{}
	}
	r.extras.Requests[q.Number] = encode(q)
}

// erase empties a request that quotes something private.
func (r *record) erase(q request) {
	q.Body, q.Text, q.Quoted, q.Erased, r.purge = "", "", "", true, true
	r.putRequest(q)
}

// Requests returns what the guide saw for a record.
func (s *Service) Requests(ctx context.Context, a Actor, id string) (api.GuideRequests, error) {
	out := api.GuideRequests{Requests: []api.GuideRequest{}}
	r, err := s.load(ctx, a, id)
	if err != nil {
		return out, err
	}
	stored, err := s.requests(ctx, r, 1)
	for _, q := range stored {
		out.Requests = append(out.Requests, q.GuideRequest)
	}
	return out, err
}
