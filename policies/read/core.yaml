# Allows the shell's builtins and the utilities that read, filter and report. What one of them writes or runs
# (`sort -o`, `sed -i`, `find -exec`) is an effect of its own, which needs its own allow.
version: 1
extends: [afk:read/files, afk:protect/shell]

rules:
  - id: core.shell
    action: allow
    command:
      - "{cd,pushd,popd,dirs,pwd,echo,printf,true,false,:,test,[,read,mapfile,readarray,getopts,let,sleep,wait,jobs} *"
      - "{export,unset,local,declare,typeset,readonly,set,shift,exit,return,break,continue,type,hash,ulimit,umask,disown} *"
      - command {-v,-V} *
      - shopt {-s,-u} {nullglob,globstar,failglob}
      - trap *
      - timeout "*"
      - exec
      - "{sh,bash,zsh} -n *"
    except: { command: [hash -p *, "{mapfile,readarray} -C *"] }

  - id: core.files
    action: allow
    command:
      - "{ls,dir,lsd,eza,exa,tree,find,fd,fdfind,du,dust,df,stat,file,readlink,realpath,basename,dirname,which,whereis} *"
      - "{cat,bat,tac,nl,head,tail,less,more,wc,od,xxd,hexdump,strings,zcat,gzcat,bzcat,xzcat,zipinfo,cloc,tokei,scc} *"
      - "{cksum,md5,md5sum,shasum,sha1sum,sha256sum,sha512sum,b2sum,diff,cmp,comm,nm,objdump,readelf,otool,ldd,size} *"
      - "{pdfinfo,identify,ffprobe} *"
      - tar --list *
      - unzip {-l,-t,-p} *

  - id: core.text
    action: allow
    command:
      - "{grep,egrep,fgrep,zgrep,rg,ag,ack,ast-grep,jq,yq,xmllint,sort,uniq,cut,tr,paste,join,column,rev} *"
      - "{fold,fmt,expand,unexpand,iconv,base64,shuf,seq,yes,expr,bc,numfmt,tee,xargs} *"

  - id: core.plain-code
    action: allow
    command: "{sed,gsed,awk,gawk,python,python3,timeit,node,bun,perl} *"
    flags: [--afk-plain]

  - id: core.system
    action: allow
    command:
      - "{ps,pgrep,pidof,pstree,lsof,netstat,ss,top,free,uptime,vmstat,vm_stat,nproc,lscpu,lsblk,findmnt,mountpoint,getconf,locale,tput,clear} *"
      - "{whoami,id,groups,uname,sw_vers,lsb_release,printenv,date,cal,uuidgen,man,dig,nslookup,host,ping,journalctl,sysctl} *"
      - "{hostname,arch,tty,mount,ifconfig,history,nvidia-smi}"
      - ip {a,addr,route,link}
      - openssl {rand,version,x509,dgst,sha256} *
      - systemctl {status,show,cat,is-*,list-*} *
      - launchctl list *
      - crontab -l
      - tmux {list-*,capture-pane,has-session} *
      - kill {-0,-l} *
      - rtk {read,smart,json,log,gain,deps} *
    except:
      - { command: [date --set *, "date {0,1}*"] }
      - { command: ss --kill * }
      - { command: ss -K * }
      - { command: "journalctl {--vacuum-*,--rotate,--flush,--sync,--*relinquish-var,--setup-keys,--update-catalog} *" }
      - { command: "man {-P,--pager,-H,--html,-C,--config-file} *" }
      - { command: "sysctl {-p,-f,--load,--system} *" }
      - { command: rtk gain --reset * }
      # tmux runs what follows a `;`, and the command in `#(...)`.
      - { command: ['tmux * "*;" *', 'tmux * "*#(*" *'] }

  - id: core.more-utilities
    action: allow
    command:
      - "{colordiff,difft,delta,csvlook,csvstat,csvcut,csvgrep,gron,tomlq,xq,gojq,jaq,pdfgrep,tsort,zipgrep,base32,dwarfdump} *"
      - "{lspci,system_profiler,mdfind,locate,w,who,fc-list,wslpath,cygpath,findmnt,compgen} *"
      - "{alias,dmesg,timedatectl}"
      - "{7z,7zz} {l,t} *"
      - hostname {-I,-f,-s}
      - ifconfig "*"
      - ip {a,addr,route,link} show *
      - getent {hosts,group} *
      - log {show,stream} *
      - lipo {-info,-archs} "*"
      - codesign {-d,-dv,-dvv,-dvvv,--verify} "*"
      - xattr -l "*"
      - screen -ls

  - id: core.machine-reports
    action: allow
    command:
      - "{iostat,mpstat,lsmod,last,traceroute,getfacl,lsattr,namei,sha224sum,sha384sum,b3sum,ioreg} *"
      - "{hostnamectl,sensors,ver}"
      - hostname -i
      - ip {-4,-6,-br,-o} {a,addr,route,link}
      - ip {-4,-6,-br,-o} {a,addr,route,link} show *
      - ip route get *
      - ipconfig getifaddr *
      - arp {-a,-n,-an}
      - dmesg {-T,-H}
      - nvidia-smi {-L,-q,--query-*}
      - nvidia-smi --query-* --format=*
      - ldconfig -p
      - fuser "*"
      - codesign -v "*"
      - diskutil {list,info} *
      - nginx -t
      - tmux {show-options,show-window-options} *
    except: { command: ['tmux * "*;" *', 'tmux * "*#(*" *'] }

  - id: core.afk
    action: allow
    command:
      - afk {status,log,pending,doctor,help,--help,--version} *
      - afk undo
      - afk undo --json
      - afk policy {test,show,lint,replay,diff} *

tests:
  - { command: "ls dist 2>/dev/null || echo none", expect: allow }
  - { command: "sed -n '1,5p' a.txt | awk '$1 > 2 { print $2 }' | sort", expect: allow, rule: core.text }
  - { command: "python3 -c 'import json,sys; print(json.load(sys.stdin))'", expect: allow, rule: core.plain-code }
  - { command: ps aux, expect: allow, rule: core.system }
  - { command: afk status, expect: allow, rule: core.afk }
  - { command: "sed -n 'w out' a.txt", expect: ask-remote }
  - { command: "awk 'BEGIN { system(\"x\") }'", expect: ask-remote, rule: shell.hidden-code }
  - { command: find . -exec ./x +, expect: ask-remote }
