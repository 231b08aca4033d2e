# Typesetting, diagrams, images, sound and video.

pdflatex xelatex lualatex latex latexmk tectonic bibtex biber makeindex makeglossaries chktex:
  style: words
  options:
    write: [-output-directory -outdir, -aux-directory -auxdir, -jobname, -o, -output-file]
    text: [-interaction]
    # These let the document, or the option itself, run any command.
    alter-flag: [-shell-escape -enable-write18]
    alter: [-e, -r, -latexoption, -Z]
  operands: project
  builds: true

latexindent:
  options: { write: [-o --outputfile] }
  operands: read
  forms: [{ when: [-w, --overwrite], edits: true }]

typst:
  options: { text: [--root, --font-path, --input, -f --format, --ppi, --pages] }
  commands:
    compile c watch w: { operands: [read, write], builds: true }

pandoc:
  style: gnu
  options:
    text: [-f --from, -t --to, -V --variable, -M --metadata, -c --css, --pdf-engine, --highlight-style, --toc-depth]
    read: [--template, --bibliography, --reference-doc, -H --include-in-header, -B --include-before-body, -A --include-after-body]
    write: [-o --output, --extract-media, --log]
    project: [-L --lua-filter, -d --defaults]
    program: [-F --filter]
    alter: [--pdf-engine-opt]
  operands: read

quarto asciidoctor asciidoctor-pdf marp zola:
  options: { write: [-o --output --out-file, -D --destination-dir, --output-dir] }
  operands: project
  builds: true

dot neato mmdc plantuml rsvg-convert:
  options: { text: [-T, -t, -w, -b, -f], read: [-i --input], write: [-o --output] }
  operands: read

d2 pdftoppm pdftocairo pdfimages tesseract:
  style: words
  options: { text: [-f, -l, -r, -scale-to, -psm, -theme, -layout] }
  operands: [read, write, text]

ffmpeg:
  style: words
  options:
    read: [-i, -attach]
    write: [-passlogfile, -vstats_file, -progress, -segment_list, -hls_segment_filename]
    text:
      - -f -t -to -ss -r -s -ar -ac -map -vf -af -filter_complex -lavfi -pix_fmt -crf -preset -v -loglevel -threads -loop
      - -c -c:v -c:a -vcodec -acodec -b:v -b:a -q:v -q:a -frames:v -vframes -framerate -movflags -metadata -update
  operands: write

magick convert:
  style: words
  options: { write: [-write], text: [-resize, -crop, -quality, -format, -background, -gravity, -extent, -size, -density, -fill], alter: [-script] }
  operands: read
  last: write
  commands:
    identify: { operands: read }
    mogrify: { operands: edit, options: { write: [-path] } }

exiftool mediainfo soxi pdffonts mdls afinfo:
  operands: read

sips:
  options: { text: [-g --getProperty, -Z, --resampleWidth, --resampleHeight], pair: [-s --setProperty, -z, -c], write: [-o --out] }
  operands: edit
  forms: [{ when: [-g, -o], operands: read }]

dwebp gif2webp:
  style: words
  options: { text: [-q, -m, -f, -kmin, -kmax, -metadata], write: [-o] }
  operands: read

gifsicle:
  style: gnu
  options:
    text: [--resize, --resize-width, --resize-height, --resize-fit, --scale, --crop, -k --colors, -d --delay]
    optional: [-O --optimize, -l --loopcount, --lossy]
    write: [-o --output]
    alter: [--transform-colormap]
  operands: edit

optipng oxipng pngquant svgo cwebp:
  style: words
  options: { text: [-q, -quality], write: [-o -output -out, -dir] }
  operands: edit
