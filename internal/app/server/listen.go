package server

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/url"

	"memoryguard/internal/app/config"
)

// Listen opens the service's address, with TLS if a certificate is configured.
func Listen(ctx context.Context, address string, files config.TLS) (net.Listener, error) {
	if files.Certificate == "" {
		return new(net.ListenConfig).Listen(ctx, "tcp", address)
	}
	certificate, err := tls.LoadX509KeyPair(files.Certificate, files.Key)
	if err != nil {
		return nil, fmt.Errorf("read the TLS certificate: %w", err)
	}
	return tls.Listen("tcp", address, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12})
}

// localURL is where a browser on the guard's own machine reaches it.
func localURL(listener net.Listener, files config.TLS) string {
	address := url.URL{Scheme: "http", Host: listener.Addr().String()}
	if files.Certificate != "" {
		address.Scheme = "https"
	}
	if net.ParseIP(address.Hostname()).IsUnspecified() {
		address.Host = "localhost:" + address.Port()
	}
	return address.String()
}
