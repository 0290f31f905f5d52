<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="de_DE">
<context>
    <name></name>
    <message>
        <source>Logo</source>
        <translation>Logo</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Löschen</translation>
    </message>
    <message>
        <source>Space</source>
        <translation>Leerzeichen</translation>
    </message>
    <message>
        <source>Letters</source>
        <translation>Buchstaben</translation>
    </message>
    <message>
        <source>Digits</source>
        <translation>Ziffern</translation>
    </message>
    <message>
        <source>Your number</source>
        <translation>Ihre Nummer</translation>
    </message>
    <message>
        <source>Type your member number, or hold your badge to the reader.</source>
        <translation>Geben Sie Ihre Mitgliedsnummer ein oder nutzen Sie Ihre Karte.</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Fertig</translation>
    </message>
    <message>
        <source>Your name</source>
        <translation>Ihr Name</translation>
    </message>
    <message>
        <source>We keep your name and the time, so that we know who is in the building.</source>
        <translation>Wir speichern Ihren Namen und die Uhrzeit, damit wir wissen, wer im Gebäude ist.</translation>
    </message>
    <message>
        <source>Operator’s PIN</source>
        <translation>Personal-PIN</translation>
    </message>
    <message>
        <source>To leave the kiosk screen</source>
        <translation>Zum Verlassen des Kioskmodus</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>Entsperren</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>One moment…</source>
        <translation>Einen Moment …</translation>
    </message>
    <message>
        <source>Offline: visits are kept and sent later</source>
        <translation>Offline: Besuche werden später übertragen</translation>
    </message>
    <message>
        <source>Too many wrong PINs.</source>
        <translation>Zu viele falsche PINs.</translation>
    </message>
    <message>
        <source>Wrong PIN.</source>
        <translation>Falsche PIN.</translation>
    </message>
    <message>
        <source>Please go to the desk.</source>
        <translation>Bitte gehen Sie zum Empfang.</translation>
    </message>
    <message>
        <source>Use your number, or go to the desk.</source>
        <translation>Nutzen Sie Ihre Nummer oder gehen Sie zum Empfang.</translation>
    </message>
    <message>
        <source>The camera is not working</source>
        <translation>Die Kamera funktioniert nicht</translation>
    </message>
    <message>
        <source>Waiting for the server</source>
        <translation>Warten auf den Server</translation>
    </message>
    <message>
        <source>Out of service</source>
        <translation>Außer Betrieb</translation>
    </message>
    <message>
        <source>Too many tries</source>
        <translation>Zu viele Versuche</translation>
    </message>
    <message>
        <source>The desk has been called</source>
        <translation>Der Empfang ist informiert</translation>
    </message>
    <message>
        <source>Please wait here.</source>
        <translation>Bitte warten Sie hier.</translation>
    </message>
    <message>
        <source>Nobody is at the desk</source>
        <translation>Der Empfang ist nicht besetzt</translation>
    </message>
    <message>
        <source>Please look for a member of staff.</source>
        <translation>Bitte wenden Sie sich an das Personal.</translation>
    </message>
    <message>
        <source>Sorry, that did not work</source>
        <translation>Das hat leider nicht geklappt</translation>
    </message>
    <message>
        <source>Check in here</source>
        <translation>Hier einchecken</translation>
    </message>
    <message>
        <source>Check out here</source>
        <translation>Hier auschecken</translation>
    </message>
    <message>
        <source>Check in or out here</source>
        <translation>Hier ein- oder auschecken</translation>
    </message>
    <message>
        <source>Welcome</source>
        <translation>Willkommen</translation>
    </message>
    <message>
        <source>Goodbye</source>
        <translation>Auf Wiedersehen</translation>
    </message>
    <message>
        <source>Hello</source>
        <translation>Hallo</translation>
    </message>
    <message>
        <source>You are checked in.</source>
        <translation>Sie sind eingecheckt.</translation>
    </message>
    <message>
        <source>You are checked out.</source>
        <translation>Sie sind ausgecheckt.</translation>
    </message>
    <message>
        <source>Your visit is recorded.</source>
        <translation>Ihr Besuch ist erfasst.</translation>
    </message>
    <message>
        <source>Your visit could not be recorded. Please tell the desk.</source>
        <translation>Ihr Besuch wurde nicht erfasst. Bitte melden Sie sich am Empfang.</translation>
    </message>
    <message>
        <source>Turn your head to the left</source>
        <translation>Drehen Sie den Kopf nach links</translation>
    </message>
    <message>
        <source>Turn your head to the right</source>
        <translation>Drehen Sie den Kopf nach rechts</translation>
    </message>
    <message>
        <source>Sorry, we didn’t see that turn</source>
        <translation>Die Drehung wurde leider nicht erkannt</translation>
    </message>
    <message>
        <source>If turning is hard, use your number or go to the desk.</source>
        <translation>Falls das schwerfällt, nutzen Sie Ihre Nummer oder gehen Sie zum Empfang.</translation>
    </message>
    <message>
        <source>Please see the desk</source>
        <translation>Bitte kommen Sie zum Empfang</translation>
    </message>
    <message>
        <source>We will help you there.</source>
        <translation>Dort helfen wir Ihnen weiter.</translation>
    </message>
    <message>
        <source>Are you arriving or leaving?</source>
        <translation>Kommen oder gehen Sie?</translation>
    </message>
    <message>
        <source>Look straight at the camera.</source>
        <translation>Schauen Sie direkt in die Kamera.</translation>
    </message>
    <message>
        <source>Come a little closer.</source>
        <translation>Kommen Sie etwas näher.</translation>
    </message>
    <message>
        <source>Stand in front of the camera.</source>
        <translation>Stellen Sie sich vor die Kamera.</translation>
    </message>
    <message>
        <source>Come closer</source>
        <translation>Bitte näher kommen</translation>
    </message>
    <message>
        <source>Let your head fill the circle.</source>
        <translation>Ihr Kopf sollte den Kreis ausfüllen.</translation>
    </message>
    <message>
        <source>Step to the middle</source>
        <translation>Bitte in die Mitte treten</translation>
    </message>
    <message>
        <source>Sorry, we don’t recognise you</source>
        <translation>Wir erkennen Sie leider nicht</translation>
    </message>
    <message>
        <source>This looks like a picture</source>
        <translation>Das sieht aus wie ein Foto</translation>
    </message>
    <message>
        <source>Come in person, or go to the desk.</source>
        <translation>Treten Sie selbst vor die Kamera oder gehen Sie zum Empfang.</translation>
    </message>
    <message>
        <source>Stand at arm’s length, with nothing in the way.</source>
        <translation>Halten Sie eine Armlänge Abstand und die Sicht frei.</translation>
    </message>
    <message>
        <source>Come up one at a time.</source>
        <translation>Bitte treten Sie einzeln vor.</translation>
    </message>
    <message>
        <source>Move to the middle of the picture.</source>
        <translation>Rücken Sie in die Bildmitte.</translation>
    </message>
    <message>
        <source>It is too dark. Turn towards the light.</source>
        <translation>Es ist zu dunkel. Drehen Sie sich zum Licht.</translation>
    </message>
    <message>
        <source>Step out of the direct light.</source>
        <translation>Treten Sie aus dem direkten Licht.</translation>
    </message>
    <message>
        <source>Uncover your nose and mouth.</source>
        <translation>Machen Sie Nase und Mund frei.</translation>
    </message>
    <message>
        <source>Hold still.</source>
        <translation>Bitte stillhalten.</translation>
    </message>
    <message>
        <source>Slowly, until the ring is full.</source>
        <translation>Langsam, bis der Ring voll ist.</translation>
    </message>
    <message>
        <source>Try again in %1 s.</source>
        <translation>Versuchen Sie es in %1 s erneut.</translation>
    </message>
    <message>
        <source>Use my number</source>
        <translation>Meine Nummer</translation>
    </message>
    <message>
        <source>I’m a guest</source>
        <translation>Ich bin Gast</translation>
    </message>
    <message>
        <source>Call for help</source>
        <translation>Ich brauche Hilfe</translation>
    </message>
    <message>
        <source>I’m arriving</source>
        <translation>Ich komme</translation>
    </message>
    <message>
        <source>I’m leaving</source>
        <translation>Ich gehe</translation>
    </message>
    <message>
        <source>This kiosk uses face recognition and keeps pictures only of those who have agreed to it. To do without, use your number or badge, or go to the desk.</source>
        <translation>Dieses Terminal nutzt Gesichtserkennung und speichert nur Bilder von Personen, die eingewilligt haben. Es geht auch ohne: mit Ihrer Nummer, Ihrer Karte oder am Empfang.</translation>
    </message>
    <message>
        <source>Change the language</source>
        <translation>Sprache wechseln</translation>
    </message>
    <message>
        <source>Leave the kiosk screen</source>
        <translation>Kioskmodus verlassen</translation>
    </message>
    <message>
        <source>Camera picture</source>
        <translation>Kamerabild</translation>
    </message>
    <message>
        <source>Your badge was not read. Please try again.</source>
        <translation>Ihre Karte wurde nicht gelesen. Bitte noch einmal.</translation>
    </message>
</context>
</TS>
