<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="fr_FR">
<context>
    <name></name>
    <message>
        <source>Logo</source>
        <translation>Logo</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Effacer</translation>
    </message>
    <message>
        <source>Space</source>
        <translation>Espace</translation>
    </message>
    <message>
        <source>Letters</source>
        <translation>Lettres</translation>
    </message>
    <message>
        <source>Digits</source>
        <translation>Chiffres</translation>
    </message>
    <message>
        <source>Your number</source>
        <translation>Votre numéro</translation>
    </message>
    <message>
        <source>Type your member number, or hold your badge to the reader.</source>
        <translation>Saisissez votre numéro de membre ou présentez votre badge.</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Valider</translation>
    </message>
    <message>
        <source>Your name</source>
        <translation>Votre nom</translation>
    </message>
    <message>
        <source>We keep your name and the time, so that we know who is in the building.</source>
        <translation>Nous conservons votre nom et l’heure pour savoir qui est dans le bâtiment.</translation>
    </message>
    <message>
        <source>Operator’s PIN</source>
        <translation>Code du personnel</translation>
    </message>
    <message>
        <source>To leave the kiosk screen</source>
        <translation>Pour quitter l’écran de la borne</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>Déverrouiller</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Annuler</translation>
    </message>
    <message>
        <source>One moment…</source>
        <translation>Un instant…</translation>
    </message>
    <message>
        <source>Offline: visits are kept and sent later</source>
        <translation>Hors ligne : les visites seront envoyées plus tard</translation>
    </message>
    <message>
        <source>Too many wrong PINs.</source>
        <translation>Trop de codes incorrects.</translation>
    </message>
    <message>
        <source>Wrong PIN.</source>
        <translation>Code incorrect.</translation>
    </message>
    <message>
        <source>Please go to the desk.</source>
        <translation>Veuillez vous adresser à l’accueil.</translation>
    </message>
    <message>
        <source>Use your number, or go to the desk.</source>
        <translation>Utilisez votre numéro ou adressez-vous à l’accueil.</translation>
    </message>
    <message>
        <source>The camera is not working</source>
        <translation>La caméra ne fonctionne pas</translation>
    </message>
    <message>
        <source>Waiting for the server</source>
        <translation>En attente du serveur</translation>
    </message>
    <message>
        <source>Out of service</source>
        <translation>Hors service</translation>
    </message>
    <message>
        <source>Too many tries</source>
        <translation>Trop de tentatives</translation>
    </message>
    <message>
        <source>The desk has been called</source>
        <translation>L’accueil a été prévenu</translation>
    </message>
    <message>
        <source>Please wait here.</source>
        <translation>Veuillez patienter ici.</translation>
    </message>
    <message>
        <source>Nobody is at the desk</source>
        <translation>Il n’y a personne à l’accueil</translation>
    </message>
    <message>
        <source>Please look for a member of staff.</source>
        <translation>Veuillez chercher un membre du personnel.</translation>
    </message>
    <message>
        <source>Sorry, that did not work</source>
        <translation>Désolé, cela n’a pas fonctionné</translation>
    </message>
    <message>
        <source>Check in here</source>
        <translation>Enregistrez votre arrivée</translation>
    </message>
    <message>
        <source>Check out here</source>
        <translation>Enregistrez votre départ</translation>
    </message>
    <message>
        <source>Check in or out here</source>
        <translation>Enregistrez votre arrivée ou départ</translation>
    </message>
    <message>
        <source>Welcome</source>
        <translation>Bienvenue</translation>
    </message>
    <message>
        <source>Goodbye</source>
        <translation>Au revoir</translation>
    </message>
    <message>
        <source>Hello</source>
        <translation>Bonjour</translation>
    </message>
    <message>
        <source>You are checked in.</source>
        <translation>Votre arrivée est enregistrée.</translation>
    </message>
    <message>
        <source>You are checked out.</source>
        <translation>Votre départ est enregistré.</translation>
    </message>
    <message>
        <source>Your visit is recorded.</source>
        <translation>Votre passage est enregistré.</translation>
    </message>
    <message>
        <source>Your visit could not be recorded. Please tell the desk.</source>
        <translation>Votre passage n’a pas pu être enregistré. Prévenez l’accueil.</translation>
    </message>
    <message>
        <source>Turn your head to the left</source>
        <translation>Tournez la tête à gauche</translation>
    </message>
    <message>
        <source>Turn your head to the right</source>
        <translation>Tournez la tête à droite</translation>
    </message>
    <message>
        <source>Sorry, we didn’t see that turn</source>
        <translation>Désolé, nous n’avons pas vu le mouvement</translation>
    </message>
    <message>
        <source>If turning is hard, use your number or go to the desk.</source>
        <translation>Si c’est difficile, utilisez votre numéro ou adressez-vous à l’accueil.</translation>
    </message>
    <message>
        <source>Please see the desk</source>
        <translation>Merci de passer à l’accueil</translation>
    </message>
    <message>
        <source>We will help you there.</source>
        <translation>Nous vous y aiderons.</translation>
    </message>
    <message>
        <source>Are you arriving or leaving?</source>
        <translation>Vous arrivez ou vous partez&#xa0;?</translation>
    </message>
    <message>
        <source>Look straight at the camera.</source>
        <translation>Regardez bien la caméra.</translation>
    </message>
    <message>
        <source>Come a little closer.</source>
        <translation>Approchez-vous un peu.</translation>
    </message>
    <message>
        <source>Stand in front of the camera.</source>
        <translation>Placez-vous devant la caméra.</translation>
    </message>
    <message>
        <source>Come closer</source>
        <translation>Approchez-vous</translation>
    </message>
    <message>
        <source>Let your head fill the circle.</source>
        <translation>Votre tête doit remplir le cercle.</translation>
    </message>
    <message>
        <source>Step to the middle</source>
        <translation>Placez-vous au centre</translation>
    </message>
    <message>
        <source>Sorry, we don’t recognise you</source>
        <translation>Désolé, nous ne vous reconnaissons pas</translation>
    </message>
    <message>
        <source>This looks like a picture</source>
        <translation>Cela ressemble à une photo</translation>
    </message>
    <message>
        <source>Come in person, or go to the desk.</source>
        <translation>Présentez-vous en personne ou adressez-vous à l’accueil.</translation>
    </message>
    <message>
        <source>Stand at arm’s length, with nothing in the way.</source>
        <translation>Tenez-vous à un bras de distance, sans rien devant vous.</translation>
    </message>
    <message>
        <source>Come up one at a time.</source>
        <translation>Avancez une personne à la fois.</translation>
    </message>
    <message>
        <source>Move to the middle of the picture.</source>
        <translation>Placez-vous au centre de l’image.</translation>
    </message>
    <message>
        <source>It is too dark. Turn towards the light.</source>
        <translation>Il fait trop sombre. Tournez-vous vers la lumière.</translation>
    </message>
    <message>
        <source>Step out of the direct light.</source>
        <translation>Écartez-vous de la lumière directe.</translation>
    </message>
    <message>
        <source>Uncover your nose and mouth.</source>
        <translation>Découvrez votre nez et votre bouche.</translation>
    </message>
    <message>
        <source>Hold still.</source>
        <translation>Ne bougez pas.</translation>
    </message>
    <message>
        <source>Slowly, until the ring is full.</source>
        <translation>Lentement, jusqu’à remplir l’anneau.</translation>
    </message>
    <message>
        <source>Try again in %1 s.</source>
        <translation>Réessayez dans %1 s.</translation>
    </message>
    <message>
        <source>Use my number</source>
        <translation>Mon numéro</translation>
    </message>
    <message>
        <source>I’m a guest</source>
        <translation>Je suis en visite</translation>
    </message>
    <message>
        <source>Call for help</source>
        <translation>Besoin d’aide</translation>
    </message>
    <message>
        <source>I’m arriving</source>
        <translation>J’arrive</translation>
    </message>
    <message>
        <source>I’m leaving</source>
        <translation>Je pars</translation>
    </message>
    <message>
        <source>This kiosk uses face recognition and keeps pictures only of those who have agreed to it. To do without, use your number or badge, or go to the desk.</source>
        <translation>Cette borne utilise la reconnaissance faciale et ne conserve que l’image des personnes qui l’ont acceptée. Pour vous en passer, utilisez votre numéro ou votre badge, ou adressez-vous à l’accueil.</translation>
    </message>
    <message>
        <source>Change the language</source>
        <translation>Changer de langue</translation>
    </message>
    <message>
        <source>Leave the kiosk screen</source>
        <translation>Quitter l’écran de la borne</translation>
    </message>
    <message>
        <source>Camera picture</source>
        <translation>Image de la caméra</translation>
    </message>
    <message>
        <source>Your badge was not read. Please try again.</source>
        <translation>Votre badge n’a pas été lu. Veuillez réessayer.</translation>
    </message>
</context>
</TS>
