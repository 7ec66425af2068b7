# From the repository's root: docker build -f deploy/Dockerfile --build-arg VERSION=$(git describe --always) .
FROM golang:1.26.8-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
ARG COMMIT
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION -X main.commit=$COMMIT" -o /memoryguard ./cmd/memoryguard

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /tmp /tmp
COPY --from=build /memoryguard /memoryguard
USER 65532:65532
EXPOSE 8787
ENTRYPOINT ["/memoryguard"]
CMD ["serve", "--listen", "0.0.0.0:8787"]
