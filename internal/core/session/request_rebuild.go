package session

import "errors"

// Size is how many bytes Rebuild would make. A few pieces can stand for very many.
func (r *StoredRequest) Size() (body, notes int) {
	size := func(pieces []Piece) (n int) {
		for _, p := range pieces {
			n += len(p.Text) + min(max(p.Len, 0), 1<<30)
		}
		return n
	}
	return size(r.Body), size(r.Notes)
}

// Rebuild reverses StoreRequest, for a caller that already holds the base.
func (r *StoredRequest) Rebuild(base Request, pictures Pictures) (Request, error) {
	size, _ := r.Size()
	body, bodyFits := patch(make([]byte, 0, min(size, 2*len(base.Body))), base.Body, r.Body, pictures)
	notes, notesFit := patch(nil, base.Notes, r.Notes, pictures)
	switch {
	case !bodyFits || !notesFit:
		return Request{}, errors.New("its request copies bytes that the earlier request does not have")
	case digest(body) != r.SHA256:
		return Request{}, errors.New("its request does not match its checksum")
	}
	return Request{Body: body, Notes: notes}, nil
}
