# Asks before anything that changes the machine or its other processes.
version: 1

rules:
  - id: system.sudo
    action: ask-remote
    command: "{sudo,sudoedit,doas,su,pkexec,run0,runuser,chroot,nsenter} *"
    reason: This runs as another user, beyond the project. Most work needs no such rights.
    risk: It runs as another user, with rights beyond the project.

  - id: system.kill
    action: ask-remote
    command:
      - "{kill,pkill,killall,taskkill,kill-port,fkill} *"
      - fuser {-k,--kill} *
      - tmux kill-* *
      - pm2 {kill,delete,stop,restart} *
    except:
      - { command: "kill {-0,-l} *" }
      - { command: kill *, flags: [--afk-own] }
    reason: This may stop someone else's process. `kill PID` needs no approval for one that this session started.
    risk: It stops processes, which may not be the agent's own.

  - id: system.services
    action: ask-remote
    command:
      - "{shutdown,reboot,halt,poweroff,mount,umount,swapoff,fdisk,parted,modprobe,at,osascript} *"
      - "{systemctl,launchctl,crontab} *"
      - service * {start,stop,restart,reload}
      - "{iptables,ip6tables,nft,ufw,pfctl,firewall-cmd,networksetup,pmset,spctl,csrutil,setx,schtasks} *"
      - "{useradd,userdel,usermod,groupadd,adduser,passwd,chsh,visudo,ssh-add,ssh-keygen,ssh-copy-id} *"
      - defaults {write,delete} *
      - "{nixos-rebuild,darwin-rebuild,home-manager} {switch,boot,test,activate} *"
      - xcode-select {-s,--switch,--install,-r,--reset} *
      - sysctl {-w,*=*} *
      - reg {add,delete} *
      - claude {config,mcp,plugin} {set,add,add-json,remove,install,uninstall,enable,disable} *
      - claude {--dangerously-skip-permissions,--permission-mode} *
    except:
      - { command: ["systemctl {status,show,cat,is-*,list-*} *", "launchctl {list,print} *", schtasks /query *, crontab -l, mount] }
    reason: This changes the machine's services or settings, which outlast the project.
    risk: It changes this machine's services or settings.

tests:
  - { command: sudo apt-get update, expect: ask-remote, rule: system.sudo }
  - { command: pkill -f node, expect: ask-remote, rule: system.kill }
  - { command: "lsof -ti:3000 | xargs kill -9", expect: ask-remote, rule: system.kill }
  - { command: systemctl --user restart api, expect: ask-remote, rule: system.services }
