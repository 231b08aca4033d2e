# Programs that talk to other machines.

curl:
  options:
    flag: [-G --get, -I --head, -L --location, -f --fail, -s --silent, -k --insecure, -n --netrc, -O --remote-name --remote-name-all]
    text:
      - -X --request
      - -u --user
      - -A --user-agent
      - -e --referer
      - -m --max-time
      - -r --range
      - -C --continue-at
      - -z --time-cond
      - -E --cert
      - -Q --quote
      - --data-raw
      - --form-string
      - --connect-timeout
      - --retry
      - --retry-delay
      - --retry-max-time
      - --max-redirs
      - --max-filesize
      - --limit-rate
      - --noproxy
      - --cacert
      - --key
      - --oauth2-bearer
      - --proto
    data: [-d --data --data-ascii, --data-binary, --data-urlencode, --json, -F --form, -H --header, -w --write-out, --url-query]
    read: [-T --upload-file, -b --cookie, --netrc-file, --etag-compare]
    write: [-o --output, -D --dump-header, -c --cookie-jar, --trace, --trace-ascii, --stderr, --libcurl, --etag-save, --hsts, --alt-svc, --ssl-sessions]
    folder: [--output-dir]
    url: [--url]
    alter: [-K --config, -x --proxy, --preproxy, --socks5, --socks5-hostname, --socks4, --socks4a, --proxy1.0, --doh-url, --resolve, --connect-to, --unix-socket, --abstract-unix-socket, --variable]
  operands: url
  forms: [{ when: [-O], downloads: true }]

wget:
  style: gnu
  options:
    flag: [--spider, -q --quiet, -r --recursive]
    text: [--header, --method, --post-data, --body-data, -t --tries, -T --timeout, -U --user-agent, --user, --password]
    read: [--post-file, --body-file, --load-cookies]
    write: [-O --output-document, -o --output-file, -a --append-output, --save-cookies, --rejected-log, --warc-file, --hsts-file]
    folder: [-P --directory-prefix]
    alter: [-e --execute, -i --input-file, --config, --use-askpass]
    alter-flag: [-H --span-hosts]
  operands: url
  downloads: true
  forms: [{ when: [-O, --spider], downloads: false }]

nc ncat netcat:
  options: { text: [-w, -p, -s, -i, -G], shell: [-e --exec, -c --sh-exec] }
  operands: [url, text]

openssl:
  style: words
  options: { read: [-in, -key, -inkey, -signkey, -CAkey, -sign], write: [-out, -keyout, -writerand, -CAserial], url: [-connect], alter: [-engine, -provider-path] }
  commands:
    dgst sha256 sha1 md5: { operands: read }

http https xh:
  operands: [url, data]
  commands:
    GET HEAD POST PUT PATCH DELETE: { operands: [url, data] }
