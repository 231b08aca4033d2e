# Windows' own tools. They ignore letter case, and spell an option `/name` or `/name:value`.

findstr:
  style: windows
  options: { text: [/c, /a], read: [/g], folder: [/d], alter: [/f] }
  operands: [text, read]
  forms: [{ when: [/c, /g], operands: read }, { when: [/s], recursive: true }]

fc comp:
  style: windows
  operands: read

robocopy:
  style: windows
  options: { text: [/xd, /xf], write: [/log, /log+, /unilog, /unilog+, /save], alter: [/job] }
  operands: [read, write, filter]
  recursive: true
  forms:
    - { when: [/mir, /purge], operands: [read, delete, filter] }
    - { when: [/mov, /move], operands: [move, delete, filter] }

xcopy:
  style: windows
  operands: read
  last: destination
  forms: [{ when: [/s, /e], recursive: true }]

attrib:
  style: windows
  operands: list

icacls:
  style: windows
  options: { write: [/save] }
  operands: [list, text]

certutil:
  style: windows
  forms: [{ when: [/hashfile], operands: [read, text] }]

? >-
  where tasklist taskkill tskill systeminfo ipconfig getmac driverquery tracert pathping chcp clip reg regedit regsvr32 sc net
  netsh schtasks setx takeown cacls cipher diskpart bcdedit vssadmin wbadmin wevtutil wmic dism sfc chkdsk fsutil msiexec
  powercfg runas cmdkey vaultcmd bitsadmin mshta rundll32 wscript cscript forfiles logoff vswhere winget choco scoop
: style: windows
