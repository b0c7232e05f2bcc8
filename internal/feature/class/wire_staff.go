package class

import "glassbox/internal/core/wire"

// StaffEntry is the body of POST /api/teachers.
type StaffEntry struct {
	// Name is what learners and colleagues see, of up to 60 characters.
	Name string `json:"name"`
	// Role is by default teacher. A reader reads every class's flags, and nothing else.
	Role string `json:"role,omitempty" jsonschema:"enum=teacher,enum=reader"`
	// Email needs --auth access, and takes the place of a link.
	Email string `json:"email,omitempty"`
	// Cap holds their own calls and those of their own classes together. It is by default $50 or 50,000,000 tokens.
	Cap *Cap `json:"cap,omitempty"`
}

// StaffChange is the body of PATCH /api/teachers/{teacher}. What is left out stays.
type StaffChange struct {
	Name *string `json:"name,omitempty"`
	Cap  *Cap    `json:"cap,omitempty"`
}

// StaffList answers GET /api/teachers, in the order of their names.
type StaffList struct {
	Teachers []StaffMember `json:"teachers"`
	// ByEmail is set under --auth access.
	ByEmail    bool `json:"by_email"`
	DefaultCap Cap  `json:"default_cap"`
	// Origin is where links should point. Empty means at the page's own.
	Origin string `json:"origin,omitempty"`
}

// StaffMember is someone whom the owner has invited.
type StaffMember struct {
	Colleague
	Role  string `json:"role" jsonschema:"enum=teacher,enum=reader"`
	Email string `json:"email,omitempty"`
	// Path follows the server's origin, and signs them in. It is absent with an email, and once they are revoked.
	Path    string `json:"path,omitempty"`
	Revoked bool   `json:"revoked"`
	Allowance
}

// Colleague names a teacher.
type Colleague struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Allowance is what a teacher and their own classes have used of the cap that the owner set.
type Allowance struct {
	Cap   Cap        `json:"cap"`
	Spent wire.Spent `json:"spent"`
}

// ClassTeachers answers GET /api/classes/{id}/teachers.
type ClassTeachers struct {
	// Teacher is whose class it is, and whose allowance it spends. It is absent for the owner's.
	Teacher    *Colleague  `json:"teacher,omitempty"`
	SharedWith []Colleague `json:"shared_with"`
	// Others are the teachers with whom it could be shared.
	Others []Colleague `json:"others"`
}

// HandOver is the body of PUT /api/classes/{id}/teacher.
type HandOver struct {
	// Teacher is an id, or "owner".
	Teacher string `json:"teacher"`
}
