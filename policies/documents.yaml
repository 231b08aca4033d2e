# LaTeX and other document tools, diagrams, and converting or inspecting images, sound and video.
version: 1
extends: [afk:core, afk:protect/packages]

rules:
  - id: documents.tools
    action: allow
    command:
      - "{pdflatex,xelatex,lualatex,latex,latexmk,tectonic,bibtex,biber,makeindex,makeglossaries,chktex,latexindent} *"
      - "{kpsewhich,texcount,pandoc,asciidoctor,asciidoctor-pdf,marp,dot,neato,mmdc,plantuml,d2,rsvg-convert} *"
      - typst {compile,c,watch,w,query,fonts} *
      - quarto {render,preview,check,inspect} *
      - zola {build,check,serve} *
      - "{pdftoppm,pdftocairo,pdfimages,pdffonts,tesseract} *"
      - "{soffice,libreoffice} --headless --convert-to *"
    except:
      command:
        - pandoc {--pdf-engine=*/*,--pdf-engine=*sh} *
        - pandoc * *://* *
        - "{soffice,libreoffice} * {*:/*,macro:*,vnd.*,--accept*,-env:*} *"
        - latexmk {-pdflatex=*,-latex=*,-xelatex=*,-lualatex=*} *
        # TeX takes any abbreviation of `-shell-escape`.
        - "{pdflatex,xelatex,lualatex,latex,latexmk} {-shell-e*,--shell-e*} *"

  - id: documents.media
    action: allow
    command: "{ffmpeg,magick,convert,sips,optipng,oxipng,pngquant,svgo,cwebp,dwebp,gif2webp,gifsicle,exiftool,mediainfo,soxi,mdls,afinfo} *"
    except:
      command:
        # Streams, the screen, the camera and the microphone are not the project's files.
        - "{ffmpeg,magick,convert} * {*://*,*:/*,*:~*,*:..*,*=/*,@*} *"
        - ffmpeg * {avfoundation,x11grab,gdigrab,dshow,v4l2,alsa,pulse} *
        # With these, exiftool changes its files or runs Perl.
        - exiftool * "*<*" *
        - exiftool * "*>*" *
        - exiftool * {*=*,-o,-w*,-W*,-if*,-p,-@,-config,-tagsFromFile,-TagsFromFile,-tagsfromfile,-delete*,-restore*,-geotag} *
        - mediainfo --LogFile *

tests:
  - { command: latexmk -pdf -interaction=nonstopmode paper.tex, expect: allow, rule: documents.tools }
  - { command: ffmpeg -y -i in.mov -vf scale=640:-1 out.mp4, expect: allow, rule: documents.media }
  - { command: pdflatex -shell-escape paper.tex, expect: ask-remote, rule: shell.hidden-code }
  - { command: pandoc a.md -o ~/a.pdf, expect: ask-remote, rule: files.outside }
