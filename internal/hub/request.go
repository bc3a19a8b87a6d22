package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

const maxRedirects = 10

// A refusalError is a server's answer that it will not give the file.
type refusalError struct {
	Code   int
	Header http.Header
}

func (e refusalError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
}

// request takes a redirect for the answer if it has the header enough.
func (j Job) request(ctx context.Context, method, enough string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, j.Address, nil)
	if err != nil {
		return nil, finalError{err}
	}
	if j.Token != "" {
		request.Header.Set("Authorization", "Bearer "+j.Token)
	}
	client, answered := *http.DefaultClient, false
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if next.URL.Scheme != request.URL.Scheme || next.URL.Host != request.URL.Host {
			next.Header.Del("Authorization") // which net/http would pass on to a subdomain or another port
		}
		if answered = next.Response.Header.Get(enough) != ""; answered || len(earlier) >= maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, offlineError{errors.Unwrap(err)} // without the address, which the caller gives
	}
	switch refusal := (refusalError{response.StatusCode, response.Header}); {
	case answered:
		return response, nil
	case refusal.Code >= http.StatusInternalServerError || refusal.Code == http.StatusTooManyRequests:
		err = busyError{refusal, askedPause(response.Header), refusal.Code == http.StatusTooManyRequests}
	case refusal.Code == http.StatusUnauthorized && j.Token != "": // a stale token is refused even for a public file
		response.Body.Close()
		j.Token = ""
		return j.request(ctx, method, enough)
	case refusal.Code != http.StatusOK:
		err = finalError{refusal}
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
		err = finalError{errors.New("the server sent a web page, perhaps a proxy's login, in place of the file")}
	default:
		return response, nil
	}
	response.Body.Close()
	return nil, err
}
