package api

import (
	"context"
	"net/http"

	"memoryguard/internal/identity"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

func (s *server) person(ctx context.Context, id string) (access.Person, error) {
	number, err := ledger.ParseID("person", id)
	if err != nil {
		return access.Person{}, err
	}
	return s.Access.Person(ctx, identity.PersonID(number))
}

// respondOnPerson is respond for work on the person in the path.
func (s *server) respondOnPerson(w http.ResponseWriter, r *http.Request, id string,
	work func(context.Context, ledger.Caller, identity.PersonID) (access.Person, error),
) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, by ledger.Caller) (access.Person, error) {
		number, err := ledger.ParseID("person", id)
		if err != nil {
			return access.Person{}, err
		}
		return work(ctx, by, identity.PersonID(number))
	})
}

func (s *server) ListPeople(w http.ResponseWriter, r *http.Request, p wire.ListPeopleParams) {
	respondPage(s, w, r, p.Cursor, p.Limit,
		func(ctx context.Context, _ ledger.Caller, page ledger.PageRequest) (ledger.Page[access.Person], error) {
			return s.Access.People(ctx, given(p.Q), page)
		})
}

func (s *server) GetPerson(w http.ResponseWriter, r *http.Request, id string) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, _ ledger.Caller) (access.Person, error) {
		return s.person(ctx, id)
	})
}

func (s *server) DisablePerson(w http.ResponseWriter, r *http.Request, id string) {
	s.respondOnPerson(w, r, id, s.Access.Disable)
}

func (s *server) EnablePerson(w http.ResponseWriter, r *http.Request, id string) {
	s.respondOnPerson(w, r, id, s.Access.Enable)
}

func (s *server) MergePerson(w http.ResponseWriter, r *http.Request, id string) {
	s.respondOnPerson(w, r, id, func(ctx context.Context, by ledger.Caller, person identity.PersonID) (access.Person, error) {
		merger, err := decode[struct{ Into identity.PersonID }](r)
		if err != nil {
			return access.Person{}, err
		}
		return s.Access.Merge(ctx, by, person, merger.Into)
	})
}
