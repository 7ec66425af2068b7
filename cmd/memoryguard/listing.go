package main

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/ledger"
)

// listFilter is a flag that becomes a query parameter.
type listFilter struct{ flag, parameter, usage string }

var (
	bankFilter   = listFilter{"bank", "bank", "only this bank (default all that the key reaches)"}
	classFilter  = listFilter{"class", "source_class", "only this source class"}
	searchFilter = listFilter{"search", "q", "words in the text or the ids, or an account or address in any spelling"}
)

// listing completes a command that prints the first rows of a paged list.
func listing[T any](command *cobra.Command, path func(args []string) string, header string, cells func(T) []any, filters ...listFilter) *cobra.Command {
	values := map[string]*string{}
	for _, filter := range filters {
		values[filter.parameter] = command.Flags().String(filter.flag, "", filter.usage)
	}
	return queriedListing(command, path, func() url.Values {
		query := url.Values{}
		for parameter, value := range values {
			query.Set(parameter, *value)
		}
		return nonEmpty(query)
	}, header, cells)
}

// queriedListing is listing for a command that makes its own query.
func queriedListing[T any](command *cobra.Command, path func(args []string) string, filter func() url.Values, header string, cells func(T) []any) *cobra.Command {
	most := command.Flags().Uint("limit", 100, "the most rows to print; 0 for all")
	return remote(command, func(ctx context.Context, guard client.Client, args []string) ([]T, error) {
		query := filter()
		for rows := []T{}; ; {
			size := 1000
			if *most > 0 {
				size = min(size, int(*most)-len(rows))
			}
			query.Set("limit", strconv.Itoa(size))
			var page ledger.Page[T]
			if err := guard.Call(ctx, http.MethodGet, path(args)+"?"+query.Encode(), nil, &page); err != nil {
				return nil, err
			}
			if rows = append(rows, page.Items...); page.NextCursor == "" {
				return rows, nil
			} else if len(rows) == int(*most) {
				command.PrintErrln("There are more rows; --limit 0 prints them all.")
				return rows, nil
			}
			query.Set("cursor", page.NextCursor)
		}
	}, func(w io.Writer, rows []T) { printRows(w, header, cells, rows...) })
}

func printRows[T any](w io.Writer, header string, cells func(T) []any, rows ...T) {
	_, _ = io.WriteString(w, strings.ReplaceAll(header, " ", "\t")+"\n")
	for _, one := range rows {
		row(w, cells(one)...)
	}
}

// oneRow shows a single thing as its list would.
func oneRow[T any](header string, cells func(T) []any) func(io.Writer, T) {
	return func(w io.Writer, one T) { printRows(w, header, cells, one) }
}

// route is a path of the guard's API in which each "*" stands for the command's next argument.
func route(segments ...string) func(args []string) string {
	return func(args []string) string {
		filled := make([]string, len(segments))
		for i, segment := range segments {
			if filled[i] = segment; segment == "*" {
				filled[i], args = args[0], args[1:]
			}
		}
		return client.Guard(filled...)
	}
}

// oneCall makes one request. The body may be nil.
func oneCall[T any](method string, path func([]string) string, body func(args []string) any) func(context.Context, client.Client, []string) (T, error) {
	return func(ctx context.Context, guard client.Client, args []string) (reply T, err error) {
		var request any
		if body != nil {
			request = body(args)
		}
		err = guard.Call(ctx, method, path(args), request, &reply)
		return reply, err
	}
}

func utc(at time.Time) string { return at.UTC().Format(time.DateTime) }
