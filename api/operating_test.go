package api_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/testkit/guardtest"
)

func TestLogsAndMetricsDescribeRequestsWithoutTheirText(t *testing.T) {
	t.Parallel()
	guard := guardtest.StartProcess(t, guardtest.Configure(t))
	bank := guard.NewBank()
	guard.RetainItems(bank, object{"document_id": "quince", "content": "The quince harvest is late."})
	guard.Must(422, "POST", hindsight.BankPath(bank, "memories"), object{"items": []object{{"content": "quince", "timestamp": "quince"}}})
	reply := guard.Must(200, "GET", hindsight.BankPath(bank, "documents", "quince")+"?q=quince", nil, "X-Request-Id", "trace-17")
	metrics := string(guard.Must(200, "GET", "/guard/v1/metrics", nil).Body)
	guard.Stop(syscall.SIGTERM)

	const route = "/v1/default/banks/{bank_id}/documents/{document_id}"
	for text, wants := range map[string][]string{
		reply.Header.Get("X-Request-Id"): {"trace-17"},
		guard.Log():                      {`"request_id":"trace-17","method":"GET","route":"` + route + `","status":200`},
		metrics:                          {`_count{method="GET",route="` + route + `",status="200"} 1`, "memoryguard_open_incidents 0"},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) || strings.Contains(text, "quince") || strings.Contains(text, guard.Key) {
				t.Errorf("want %s, and no text or key, in:\n%s", want, text)
			}
		}
	}
}

func TestLimitsRefuseOnlyWhatIsPastThem(t *testing.T) {
	t.Parallel()
	guard := guardtest.Start(t, func(_ testing.TB, settings *config.Config) {
		settings.Limits = config.Limits{BodyBytes: 2000, UploadBytes: 2000, BatchItems: 2, InFlightBytes: 1 << 20, RequestsPerSecond: 5}
	})
	hasty, patient := guard.NewKey("agent"), guard.NewKey("agent")
	refused := false
	for try := 0; try < 5000 && !refused; try++ {
		reply := hasty.Try("GET", "/guard/v1/me", nil)
		refused = reply.Status == 429 && reply.Header.Get("Retry-After") != ""
	}
	if !refused {
		t.Error("a key far over its rate was never refused")
	}
	retain, one := hindsight.BankPath(guard.NewBank(), "memories"), object{"content": "Hello."}
	patient.Must(200, "POST", retain, object{"items": []object{one, one}})
	patient.Must(413, "POST", retain, object{"items": []object{one, one, one}})
	patient.Must(413, "POST", retain, object{"items": []object{{"content": strings.Repeat("a ", 1000)}}})
	patient.Must(422, "POST", retain, []byte(`{"items":[],"x":`+strings.Repeat("[", 64)+strings.Repeat("]", 64)+`}`))
}

func TestSlowClientsHoldNoDatabaseConnection(t *testing.T) {
	t.Parallel()
	guard := guardtest.Start(t)
	bank := guard.NewBank()
	for range 3 * guard.Config.Postgres.Connections {
		slow, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(guard.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = slow.Close() })
		fmt.Fprintf(slow, "POST %s HTTP/1.1\r\nHost: guard\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: 99\r\n\r\n",
			hindsight.BankPath(bank, "memories"), guard.Key)
		// The guard asks for the body once it has authenticated the request.
		if _, err := slow.Read(make([]byte, 64)); err != nil {
			t.Fatal(err)
		}
	}
	if status := guard.Retain(bank, "The pool is free.").Get("status").Str; status != "live" {
		t.Errorf("a retain beside the slow clients: %s", status)
	}
}

func TestServeSpeaksTLS(t *testing.T) {
	t.Parallel()
	// The test server's certificate is valid for 127.0.0.1.
	donor := httptest.NewTLSServer(http.NotFoundHandler())
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "guard.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}
	settings := guardtest.Configure(t)
	settings.TLS = config.TLS{Certificate: file, Key: file}
	user := guardtest.StartProcess(t, settings).User
	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())
	user.URL = strings.Replace(user.URL, "http:", "https:", 1)
	user.HTTP = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}}
	user.Must(200, "GET", "/guard/v1/me", nil)
}
