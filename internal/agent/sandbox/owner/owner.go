// Package owner lets root work in another user's folder as that user, so that what it makes there is theirs.
package owner

// Owner is a user and a group. A nil Owner is whoever runs this program.
type Owner struct{ UID, GID int }
